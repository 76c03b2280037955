"""Every failure as an RFC 9457 problem document, or as a page for a person."""

import logging
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse, Response
from pydantic import BaseModel, ValidationError
from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from starlette.exceptions import HTTPException

from intan.i18n import say
from intan.messages import Message, Refusal, phrase
from intan.results.context import API_PREFIX
from intan.results.views import FIELD_UNKNOWN
from intan_app.core import logs
from intan_app.core.errors import DISK_FULL, NOT_FOUND, status_of
from intan_app.core.settings import settings
from intan_app.core.store.connection import is_disk_full
from intan_app.core.validation import FIELD_INVALID, cause_of
from intan_app.core.web.json_weight import TOO_DENSE, TooDense
from intan_app.core.web.templating import render

log = logging.getLogger(__name__)

PROBLEM_TYPE = "application/problem+json"
EXPECTED = (Refusal, RequestValidationError, HTTPException)

WRONG_METHOD = phrase("wrong_method", "This address does not take that kind of request.")
UNREADABLE_REQUEST = phrase("unreadable_request", "The request's body cannot be read.")
FIELD_MISSING = phrase("field_missing", "{field:q} is required.")
UPLOAD_TOO_LARGE = phrase(
    "upload_too_large", "The upload is over the limit of {limit} bytes (INTAN_MAX_UPLOAD_BYTES)."
)
STORE_AWAY = phrase("store_away", "The database is not answering. Try again in a moment.")
SERVER_FAULT = phrase(
    "server_fault", "IntAn failed on this request. The server's log has the cause under {id}."
)


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    code: str
    field: str | None = None


def respond(request: Request, error: Exception) -> Response:
    status, message, field = _diagnose(error)
    response = problem(request, status, message, field)
    response.headers.update(getattr(error, "headers", None) or {})
    return response


def problem(request: Request, status: int, message: Message, field: str | None = None) -> Response:
    # A refusal may quote input that is not valid Unicode.
    detail, field = _encodable(say(message)), field and _encodable(field)
    document = Problem(
        title=HTTPStatus(status).phrase, status=status, detail=detail, code=message.code, field=field
    )
    if not _from_person(request):
        headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
        return Response(document.model_dump_json(), status, headers, PROBLEM_TYPE)
    if status == 401:
        wanted = f"{request.url.path}?{request.url.query}".rstrip("?")
        return RedirectResponse(
            "/sign-in" + ("" if wanted == "/" else f"?{urlencode({'next': wanted})}"), 303
        )
    return render(request, "problem.html", status_code=status, problem=document)


def refusal_of(error: ValidationError | RequestValidationError, within: str = "") -> Refusal:
    """The first fault that validation found, naming its field."""
    fault: Any = error.errors()[0]
    if isinstance(cause := fault.get("ctx", {}).get("error"), Refusal):
        return cause
    place = fault["loc"][1:] if isinstance(error, RequestValidationError) else fault["loc"]
    field = ".".join(str(part) for part in (within, *place) if part != "")
    if not field or (fault["type"] == "json_invalid" and not within):
        return Refusal(UNREADABLE_REQUEST())
    known = {"missing": FIELD_MISSING, "extra_forbidden": FIELD_UNKNOWN}
    return Refusal(known.get(fault["type"], FIELD_INVALID)(field=field, cause=cause_of(fault)), field)


def _from_person(request: Request) -> bool:
    """In the API, only a followed link is: some libraries, such as Java's, accept HTML by default."""
    link = request.method == "GET" and "authorization" not in request.headers
    in_api = request.url.path.startswith(API_PREFIX)
    return "text/html" in request.headers.get("accept", "") and (link or not in_api)


def _diagnose(error: Exception) -> tuple[int, Message, str | None]:
    if isinstance(error, RequestValidationError):
        error = refusal_of(error)
    if isinstance(error, Refusal):
        return status_of(error), error.message, error.field
    if any(is_disk_full(cause) for cause in (error, error.__cause__) if cause):
        return 507, DISK_FULL(), None
    if isinstance(error, TooDense):
        return error.status_code, TOO_DENSE(), None
    if isinstance(error, HTTPException):
        too_large = UPLOAD_TOO_LARGE(limit=settings().max_upload_bytes)
        known = {404: NOT_FOUND(), 405: WRONG_METHOD(), 413: too_large}
        return error.status_code, known.get(error.status_code, UNREADABLE_REQUEST()), None
    log.error("The request failed.", exc_info=error)
    if isinstance(error, OperationalError | PoolTimeout):
        return 503, STORE_AWAY(), None
    return 500, SERVER_FAULT(id=logs.subject.get()), None


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
