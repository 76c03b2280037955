"""Run an example of the manual and check the figures that it states.

A comment that begins with a Python literal states the value of its line's expression, or of what the line
prints, to as many decimals as it shows. Words may follow a colon::

    model.compactness_    # 0.294
    model.stolp_indices_  # [1, 3]: the points 1 and 6

A ``pycon`` block is a doctest.
"""

import ast
import doctest
import io
import re
import tokenize
from contextlib import suppress
from decimal import Decimal

import numpy as np


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def run_page(page, names):
    """Its blocks run in order, and share ``names``."""
    for language, source in re.findall(r"```(python|pycon)\n(.*?)```", page.read_text(), re.DOTALL):
        if language == "python":
            run_example(source, names)
        else:
            session = doctest.DocTestParser().get_doctest(source, names, page.name, str(page), 0)
            run_doctest(session)
            names |= session.globs


def run_doctest(test):
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = io.StringIO()
    assert not runner.run(test, out=report.write, clear_globs=False).failed, report.getvalue()


def run_example(source, names):
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    comments = {token.start[0]: token.string[1:] for token in tokens if token.type == tokenize.COMMENT}
    for statement in ast.parse(source).body:
        stated = _literal_in(comments.get(statement.end_lineno, ""))
        if stated is None:
            exec(compile(ast.Module([statement], []), "<example>", "exec"), names)
            continue
        code = ast.unparse(statement)
        assert isinstance(statement, ast.Expr), f"Only an expression's figure can be checked: {code}"
        value = eval(code, names | {"print": lambda *values: values if len(values) > 1 else values[0]})
        assert _agrees(value, ast.parse(stated, mode="eval").body, stated), (
            f"{code} is {value!r}, not {stated}"
        )


def _literal_in(comment):
    parts = comment.strip().split(": ")
    for count in range(1, len(parts) + 1):
        with suppress(SyntaxError, ValueError):
            ast.literal_eval(text := ": ".join(parts[:count]))
            return text
    assert not re.match(r"\s*[-\[({]*\d", comment), f"Put a colon between the figure and the words: {comment}"
    return None


def _agrees(value, stated, text):
    if isinstance(stated, ast.List | ast.Tuple):
        return len(value) == len(stated.elts) and all(
            _agrees(item, part, text) for item, part in zip(value, stated.elts, strict=True)
        )
    expected = ast.literal_eval(stated)
    if isinstance(expected, float):
        last_place = 10.0 ** Decimal(ast.get_source_segment(text, stated)).as_tuple().exponent
        return np.ndim(value) == 0 and abs(value - expected) <= last_place / 2 + 1e-12
    return np.ndim(value) == 0 and value == expected
