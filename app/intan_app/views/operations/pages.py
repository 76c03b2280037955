import secrets

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from sqlalchemy import select

from intan.messages import phrase
from intan_app.core.errors import Forbidden
from intan_app.core.jobs import presence
from intan_app.core.settings import settings
from intan_app.core.web.dependencies import Db
from intan_app.core.web.schemas import Pager
from intan_app.core.web.templating import environment, render
from intan_app.team.accounts.api import list_users
from intan_app.team.accounts.identity import Admin
from intan_app.team.projects.api import list_server_invitations
from intan_app.views.operations import metrics
from intan_app.views.operations.api import server_status

router = APIRouter()
environment().globals["any_worker_alive"] = presence.anyone_alive

METRICS_NEED_TOKEN = phrase(
    "metrics_need_token",
    "Set INTAN_METRICS_TOKEN on the server, and send it as `Authorization: Bearer TOKEN`.",
)


@router.get("/healthz")
async def health() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/readyz")
def readiness(db: Db) -> dict[str, str]:
    """Fails with 503 while the database is away. Pages work without workers or the broker."""
    db.execute(select(1))
    return {"status": "ok"}


@router.get("/metrics")
def prometheus(request: Request, db: Db) -> Response:
    token, sent = settings().metrics_token, request.headers.get("authorization", "").encode()
    if not token or not secrets.compare_digest(sent, f"Bearer {token.get_secret_value()}".encode()):
        raise Forbidden(METRICS_NEED_TOKEN())
    return Response(metrics.exposition(server_status(db)), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@router.get("/admin")
def administration(request: Request, admin: Admin, db: Db) -> HTMLResponse:
    everyone = Pager(limit=1000)
    return render(
        request,
        "operations/admin.html",
        status=server_status(db),
        users=list_users(admin, everyone, db).items,
        invitations=list_server_invitations(admin, everyone, db).items,
    )
