"""What the report and the server's pages are both made with."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pydantic_core import to_json

from intan import i18n
from intan.notation import ago, duration, number
from intan.resources import resource


def new_environment() -> Environment:
    loader = FileSystemLoader(resource("templates"))
    jinja = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    jinja.policies["json.dumps_function"] = lambda value, **_keywords: to_json(
        value, inf_nan_mode="null"
    ).decode()
    jinja.filters |= {"number": number, "duration": duration, "ago": ago, "say": i18n.say}
    jinja.globals |= {"_": i18n._, "ngettext": i18n.ngettext, "language": lambda: i18n.reader.get().code}
    return jinja


@cache
def plotly_script() -> Path:
    return Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))
