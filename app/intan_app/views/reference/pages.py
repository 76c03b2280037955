import shlex
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan_app.core.web.dependencies import full_link
from intan_app.core.web.templating import render
from intan_app.team.accounts.identity import CurrentUser

router = APIRouter()


@router.get("/reference")
def reference(request: Request, _user: CurrentUser) -> HTMLResponse:
    document = request.app.openapi()
    sections: dict[str, list[dict[str, Any]]] = {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            tag = operation.get("tags", ["Other"])[0]
            sections.setdefault(tag, []).append({"method": method.upper(), "path": path, **operation})
    return render(
        request,
        "reference/reference.html",
        address=shlex.quote(full_link(request, "")),
        sections=sections,
        schemas=document["components"]["schemas"],
    )
