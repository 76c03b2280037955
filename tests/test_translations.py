import subprocess
import sys
from pathlib import Path
from string import Formatter
from typing import Annotated, Literal

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_keywords
from babel.messages.pofile import read_po
from pydantic import Field, TypeAdapter, ValidationError

from intan import i18n
from intan.messages import extracted_phrases
from intan.tasks.classification.task import CLASS_TOO_SMALL
from intan_app.core.validation import cause_of
from tests.support import samples
from tests.support.site import ok

ROOT = Path(__file__).parents[1]
CATALOGUES = sorted(ROOT.glob("locales/*.po"))


def messages(path):
    with path.open("rb") as file:
        return {forms(message.id): message for message in read_po(file) if message.id}


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def fields(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    template = tmp_path_factory.mktemp("messages") / "messages.pot"
    extract = [Path(sys.executable).with_name("pybabel"), "-q", "extract", "-F", "pyproject.toml"]
    subprocess.run([*extract, "-o", template, "."], cwd=ROOT, check=True, capture_output=True)
    return messages(template)


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.stem)
def test_every_message_is_translated_and_none_is_left_over(path, marked):
    translated = {
        key for key, message in messages(path).items() if all(forms(message.string)) and not message.fuzzy
    }

    assert marked.keys() - translated == set(), "Run `make messages` and translate these."
    assert translated - marked.keys() == set(), "Run `make messages`."


def test_the_list_of_phrases_is_up_to_date():
    keywords = parse_keywords(["phrase:1c,2", "counted:1c,2,3"])

    declared = {
        code: forms(text)
        for root in ("algorithms", "app", "worker")
        for _, _, text, _, code in extract_from_dir(ROOT / root, keywords=keywords)
    }

    listed = {code: tuple(filter(None, (it.text, it.plural))) for code, it in extracted_phrases().items()}
    assert listed == declared, "Run `make messages`."


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.stem)
def test_a_translation_has_the_parameters_of_its_original(path):
    def differs(original, translation):
        given = set().union(*map(fields, original))
        # Russian uses its singular for 21 too, so it may need a count that English leaves out.
        optional = {("count", "")} if len(original) > 1 else set()
        return fields(translation) - optional != given - optional and fields(translation) not in map(
            fields, original
        )

    wrong = [
        key
        for key, message in messages(path).items()
        if any(differs(key, text) for text in forms(message.string))
    ]

    assert wrong == []


def test_russian_has_its_own_plurals_numbers_and_quotes():
    russian = i18n.language("ru")
    reset = i18n.reader.set(russian)
    rows = [i18n.ngettext("{count} row", "{count} rows", count) for count in (21, 3, 12_000)]
    i18n.reader.reset(reset)

    assert rows == ["21 строка", "3 строки", "12\N{NO-BREAK SPACE}000 строк"]
    assert russian.format_field(0.125, "") == "0,125"
    assert "«a» и «b»" in russian.say(CLASS_TOO_SMALL(names=["a", "b"], count=2))


def test_a_stored_result_is_told_in_the_readers_language(api):
    english = api.compare(api.upload(samples.patients()), "logistic", repeats=1)

    russian = ok(api.get(f"/experiments/{english['id']}", headers={"Accept-Language": "ru-RU,en;q=0.8"}))

    assert russian["results"][0]["label"] == "Логистическая регрессия"
    assert "Метод «Логистическая регрессия» явно лучше угадывания" in russian["verdict"]["text"]
    assert (russian["verdict"]["kind"], russian["results"][0]["algorithm"]) == ("winner", "logistic")


@pytest.mark.parametrize(
    ("kind", "value", "english", "russian"),
    [
        (Annotated[int, Field(le=1000)], 1001, "it must be at most 1,000", "нужно не больше 1\xa0000"),
        (Annotated[float, Field(gt=0.5)], 0, "it must be more than 0.5", "нужно больше 0,5"),
        (Annotated[list, Field(min_length=2)], [], "it needs at least 2 items", "нужно хотя бы 2 элемента"),
        (Literal[",", "."], "x", "it must be “,” or “.”", "нужно «,» или «.»"),
        (int, "1.5", "it must be a whole number", "нужно целое число"),
    ],
)
def test_a_fault_in_a_field_is_told_in_either_language(kind, value, english, russian):
    with pytest.raises(ValidationError) as raised:
        TypeAdapter(kind).validate_python(value)

    cause = cause_of(raised.value.errors()[0])

    assert (str(cause), i18n.language("ru").say(cause)) == (english, russian)
