"""What members do around a finished experiment."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import BaseModel, BeforeValidator, Field, StringConstraints
from sqlalchemy import select

from intan.messages import phrase
from intan.results.schemas import ExperimentView
from intan_app.core.errors import Forbidden
from intan_app.core.store.base import added
from intan_app.core.web.dependencies import Db, Prose, Wait, full_link
from intan_app.core.web.schemas import Body, Listing, Paging, RowView
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import member_access
from intan_app.team.projects.service import role_of
from intan_app.views.history import listing, service
from intan_app.views.history.models import Comment, Share
from intan_app.views.history.schemas import MOST_TAGS, TagName
from intan_app.work.experiments import service as experiments
from intan_app.work.experiments.api import EditableExperiment, ViewableExperiment, get_experiment

router = APIRouter(tags=["History"])

NOT_YOUR_COMMENT = phrase("not_your_comment", "Only its author or the project's owner may delete a comment.")


class Tags(BaseModel):
    tags: list[str]


def _listed(tags: object) -> object:
    return tags.split(",") if isinstance(tags, str) else tags


class NewTags(Body, example={"tags": ["paper", "final"]}):
    tags: Annotated[
        list[TagName],
        Field(max_length=MOST_TAGS),
        BeforeValidator(_listed, json_schema_input_type=list[TagName] | str),
        Field(description="A list, or one text with commas between the tags."),
    ]
    was: Annotated[
        list[TagName] | None,
        Field(max_length=MOST_TAGS, description="As you saw them. Others' changes since are kept."),
    ] = None


class NewComment(Body, example={"text": "Check the second site."}):
    text: Annotated[Prose, StringConstraints(min_length=1)]


class RemarkView(RowView):
    id: int
    author_id: int
    author: str
    created_at: datetime


class CommentView(RemarkView):
    text: str


class ShareView(RemarkView):
    link: str | None = None  # Only in the reply that creates it.


@router.post("/experiments/{id}/repeat", status_code=201)
def repeat_experiment(
    experiment: EditableExperiment, user: CurrentUser, db: Db, wait: Wait = 0
) -> ExperimentView:
    """Compute an experiment anew, with the same tables, plan, seed and methods."""
    datasets = [comparison.dataset for comparison in experiment.comparisons]
    tests = {each.dataset_id: each.test_dataset for each in experiment.comparisons if each.test_dataset}
    again = experiments.create(
        db, user.id, datasets, experiment.plan, experiment.candidates, experiment.name, tests
    )
    return get_experiment(again, db, wait)


@router.get("/experiments/{id}/tags")
def get_tags(experiment: ViewableExperiment, user: CurrentUser, db: Db) -> Tags:
    """Get an experiment's tags."""
    return Tags(tags=listing.described(db, user.id, [experiment.id])[0].tags)


@router.put("/experiments/{id}/tags")
def set_tags(experiment: EditableExperiment, body: NewTags, user: CurrentUser, db: Db) -> Tags:
    """Replace an experiment's tags."""
    service.set_tags(db, experiment, body.tags, body.was)
    return get_tags(experiment, user, db)


@router.put("/experiments/{id}/star", status_code=204)
def star(experiment: ViewableExperiment, user: CurrentUser, db: Db) -> None:
    """Star an experiment. Only you see your stars."""
    service.set_star(db, experiment, user, starred=True)


@router.delete("/experiments/{id}/star", status_code=204)
def unstar(experiment: ViewableExperiment, user: CurrentUser, db: Db) -> None:
    """Take your star off an experiment."""
    service.set_star(db, experiment, user, starred=False)


@router.get("/experiments/{id}/comments")
def list_comments(experiment: ViewableExperiment, paging: Paging, db: Db) -> Listing[CommentView]:
    """List an experiment's comments, newest first."""
    return paging.list(db, select(Comment).filter_by(experiment_id=experiment.id), CommentView.of)


@router.post("/experiments/{id}/comments", status_code=201)
def add_comment(experiment: EditableExperiment, body: NewComment, user: CurrentUser, db: Db) -> CommentView:
    """Comment on an experiment."""
    return CommentView.of(added(db, Comment(experiment=experiment, author=user, text=body.text)))


@router.delete("/comments/{id}", status_code=204)
def delete_comment(
    comment: Annotated[Comment, member_access(Comment, "editor")], user: CurrentUser, db: Db
) -> None:
    """Delete a comment. Its author and the project's owners may."""
    if comment.author_id != user.id and role_of(db, user, comment.project_id) != "owner":
        raise Forbidden(NOT_YOUR_COMMENT())
    db.delete(comment)


@router.get("/experiments/{id}/shares")
def list_shares(experiment: ViewableExperiment, paging: Paging, db: Db) -> Listing[ShareView]:
    """List the public links to an experiment's report, without their secrets."""
    return paging.list(db, select(Share).filter_by(experiment_id=experiment.id), ShareView.of)


@router.post("/experiments/{id}/shares", status_code=201)
def share_report(experiment: EditableExperiment, user: CurrentUser, request: Request, db: Db) -> ShareView:
    """Make a link at which anyone may read the experiment's report, until it is revoked."""
    share, path = service.share(db, experiment, user)
    return ShareView.of(share, link=full_link(request, path))


@router.delete("/shares/{id}", status_code=204)
def revoke_share(share: Annotated[Share, member_access(Share, "editor")], db: Db) -> None:
    """Revoke a public link to a report."""
    db.delete(share)
