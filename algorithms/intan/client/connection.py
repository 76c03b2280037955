"""Calls to a server's REST API, which are sent again if the connection drops."""

import time
from collections.abc import Iterator
from itertools import count
from typing import Any
from uuid import uuid4

import httpx2

from intan.i18n import _, reader
from intan.messages import VERBATIM, Refusal
from intan.notices import Progress, unwatched
from intan.results.context import API_PREFIX
from intan.results.snapshot import UNFINISHED

PATIENCE_SECONDS = 120  # Enough for a server to restart.
TIMEOUT = httpx2.Timeout(60, connect=10)
BUILT_FILE_TIMEOUT = httpx2.Timeout(3600, connect=10)
AWAY = (502, 503, 504)
WAIT_SECONDS = 1


class ServerRefusal(Refusal):
    """The server's message, with its stable ``code`` and the HTTP ``status``, if it refused a request."""

    def __init__(self, text: str, code: str, field: str | None = None, status: int | None = None) -> None:
        super().__init__(VERBATIM(text=text), field)
        self.code, self.status = code, status


class Connection:
    def __init__(self, url: str, token: str) -> None:
        self.url = url.strip().rstrip("/").removesuffix(API_PREFIX)
        headers = {"Authorization": f"Bearer {token.strip()}", "Accept-Language": reader.get().code}
        self.http = httpx2.Client(base_url=self.url + API_PREFIX, headers=headers, timeout=TIMEOUT)
        self.patience = 0  # A mistyped address should fail at once.
        self.get("/projects", limit=1)
        self.patience = PATIENCE_SECONDS

    def get(self, path: str, **params: Any) -> Any:
        return self._send("GET", path, params=params).json()

    def post(self, path: str, key: str | None = None, **content: Any) -> Any:
        """By the key, the server knows a request that it has already carried out."""
        return self._send("POST", path, headers={"Idempotency-Key": key or uuid4().hex}, **content).json()

    def download(self, path: str, **params: Any) -> bytes:
        return self._send("GET", path, params=params, timeout=BUILT_FILE_TIMEOUT).content

    def listed(self, path: str, **params: Any) -> Iterator[Any]:
        while True:
            page = self.get(path, **params)
            yield from page["items"]
            if not page.get("next"):
                return
            params["cursor"] = page["next"]

    def past(self, statuses: tuple[str, ...], path: str, progress: Progress = unwatched) -> Any:
        """The work at this path, once its status is none of these."""
        while (work := self.get(path, wait=WAIT_SECONDS))["status"] in statuses:
            progress(int(100 * work.get("share_done", 0)), 100)
            time.sleep(0.05)  # A busy server does not hold its reply.
        return work

    def done(self, path: str, progress: Progress = unwatched) -> Any:
        """The work at this path, once it has ended well."""
        return require_done(self.past(UNFINISHED, path, progress))

    def _send(self, method: str, path: str, **request: Any) -> httpx2.Response:
        failing_since = None
        for attempt in count():
            try:
                reply = self.http.request(method, path, **request)
                if reply.is_success:
                    return reply
                failure: Exception = self._refusal(reply)
                if reply.status_code not in AWAY:
                    break
            except httpx2.TransportError as error:
                failure = ConnectionError(_("{url} does not answer: {cause}", url=self.url, cause=str(error)))
            failing_since = failing_since or time.monotonic()
            if time.monotonic() - failing_since >= self.patience:
                break
            time.sleep(min(0.1 * 2**attempt, 5))
        raise failure

    def _refusal(self, reply: httpx2.Response) -> ServerRefusal:
        if reply.headers.get("content-type", "").startswith("application/problem+json"):
            problem = reply.json()
            return ServerRefusal(problem["detail"], problem["code"], problem["field"], reply.status_code)
        text = _(
            "The answer {status:d} from {url} is not IntAn's. Check the address.",
            status=reply.status_code,
            url=self.url,
        )
        return ServerRefusal(text, "foreign_answer", status=reply.status_code)


def require_done(work: Any) -> Any:
    if work["status"] != "done":
        error = work.get("error") or {"text": _("It was cancelled on the server."), "code": "cancelled"}
        raise ServerRefusal(error["text"], error["code"])
    return work
