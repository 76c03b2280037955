"""Keep track of a team's work: who made a link, which versions are taken, and the words of comments"""

import json
import unicodedata

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _end_access_for_good()
    _note_who_had_the_demo()
    _note_taken_versions()
    _make_comments_searchable()
    op.add_column("history_cards", sa.Column("layout", sa.Integer(), nullable=False, server_default="1"))


def _end_access_for_good() -> None:
    op.add_column("links", sa.Column("author_id", sa.Integer(), nullable=True))
    disabled = "IN (SELECT id FROM users WHERE disabled)"
    op.execute(f"DELETE FROM invitations WHERE author_id {disabled}")
    op.execute(
        f"""DELETE FROM shares WHERE author_id {disabled} OR NOT EXISTS (
            SELECT 1 FROM memberships JOIN experiments USING (project_id)
            WHERE user_id = shares.author_id AND experiments.id = shares.experiment_id)"""
    )


def _note_who_had_the_demo() -> None:
    op.add_column("users", sa.Column("had_demo", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.execute(
        """UPDATE users SET had_demo = TRUE
        WHERE id IN (SELECT user_id FROM memberships JOIN projects ON project_id = projects.id WHERE is_demo)
        OR id = (SELECT min(id) FROM users WHERE is_admin)
        AND EXISTS (SELECT 1 FROM projects WHERE is_demo)"""
    )


def _note_taken_versions() -> None:
    names = op.create_table(
        "upload_names",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("last_version", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_upload_names_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_id", "name", name=op.f("pk_upload_names")),
    )
    connection = op.get_bind()
    taken = list(map(tuple, connection.execute(sa.text("SELECT project_id, name, version FROM uploads"))))
    # Runs remember the versions that have since been deleted.
    runs = sa.text("SELECT DISTINCT project_id, candidate FROM runs JOIN jobs ON job_id = jobs.id")
    for project_id, stored in connection.execute(runs):
        candidate = json.loads(stored)
        for step in (candidate, candidate.get("selector")):
            if upload := step and step.get("upload"):
                taken.append((project_id, upload["name"], upload["version"]))
    last = {(project_id, name): version for project_id, name, version in sorted(taken)}
    op.bulk_insert(
        names, [{"project_id": id, "name": name, "last_version": last[id, name]} for id, name in last]
    )


def _make_comments_searchable() -> None:
    op.add_column("comments", sa.Column("words", sa.Text(), nullable=False, server_default=""))
    connection = op.get_bind()
    for id, text in connection.execute(sa.text("SELECT id, text FROM comments")).all():
        words = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("ё", "е").split())
        connection.execute(
            sa.text("UPDATE comments SET words = :words WHERE id = :id"), {"words": words, "id": id}
        )
