from fastapi import APIRouter

from algorithms import catalogue
from app.accounts.identity import CurrentUser
from app.errors import NotFound
from app.methods.schemas import MethodView
from app.web.schemas import Listing

router = APIRouter(tags=["Methods"])


@router.get("/algorithms")
def list_algorithms(_user: CurrentUser) -> Listing[MethodView]:
    return Listing(items=[MethodView.of(entry) for entry in catalogue.entries()])


@router.get("/algorithms/{key}")
def get_algorithm(key: str, _user: CurrentUser) -> MethodView:
    for entry in catalogue.entries():
        if entry.key == key:
            return MethodView.of(entry)
    raise NotFound
