"""Spread folds over workers"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("interim", sa.Text(), nullable=True))
    op.create_table(
        "run_parts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("first", sa.Integer(), nullable=False),
        sa.Column("stop", sa.Integer(), nullable=False),
        sa.Column("folds", sa.Text(), nullable=True),
        sa.Column("arrays_id", sa.Integer(), nullable=True),
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["arrays_id"], ["blobs.id"], name=op.f("fk_run_parts_arrays_id")),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name=op.f("fk_run_parts_job_id")),
        sa.ForeignKeyConstraint(
            ["run_id"], ["runs.id"], name=op.f("fk_run_parts_run_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_run_parts")),
        sqlite_autoincrement=True,
    )
    for column in ("arrays_id", "job_id", "run_id"):
        op.create_index(op.f(f"ix_run_parts_{column}"), "run_parts", [column])
