"""Add uploaded lists of costs"""

import sqlalchemy as sa
from alembic import op

revision = "rules1"
down_revision = "streams"


def upgrade() -> None:
    op.create_table(
        "cost_lists",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("costs", sa.Text(), nullable=True),
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("trashed_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["author_id"], ["users.id"], name=op.f("fk_cost_lists_author_id")),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name=op.f("fk_cost_lists_job_id")),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name=op.f("fk_cost_lists_project_id")),
        sa.ForeignKeyConstraint(["source_id"], ["blobs.id"], name=op.f("fk_cost_lists_source_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_cost_lists")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("cost_lists", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_cost_lists_job_id"), ["job_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_cost_lists_project_id"), ["project_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_cost_lists_source_id"), ["source_id"], unique=False)
