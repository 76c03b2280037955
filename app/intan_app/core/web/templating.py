"""Jinja2, with the functions that every template may call."""

import shlex
from functools import cache
from typing import Any

from babel import Locale
from babel.numbers import get_decimal_symbol
from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment
from pydantic_core import to_json

from intan import i18n
from intan.results.context import API_PREFIX
from intan.results.markup import new_environment
from intan.tasks import TASKS
from intan_app.core.feature import installed
from intan_app.core.web.dependencies import full_link
from intan_app.core.web.static import static_url


def curl(request: Request, path: str, body: Any = None) -> str:
    """A shell command for an API call, in which users' text stays text."""
    url = full_link(request, API_PREFIX + path)
    lines = [f'curl {shlex.quote(url)} -H "Authorization: Bearer $INTAN_TOKEN"']
    if body is not None:
        lines.append(f"-H 'Content-Type: application/json' -d {shlex.quote(to_json(body).decode())}")
    return " \\\n  ".join(lines)


@cache
def environment() -> Environment:
    jinja = new_environment()
    jinja.globals |= {
        "decimal_mark": lambda: get_decimal_symbol(i18n.reader.get().code),
        "languages": {code: Locale(code).get_display_name() for code in i18n.LANGUAGES},
        "TASKS": TASKS,
        "curl": curl,
        "slot": lambda name: sorted(installed.slots[name]),
        "static": static_url,
    }
    return jinja


def render(request: Request, template: str, /, status_code: int = 200, **context: Any) -> HTMLResponse:
    shared = {"request": request, "me": None, "csrf_token": ""} | request.scope.get("state", {})
    return HTMLResponse(environment().get_template(template).render(shared | context), status_code)
