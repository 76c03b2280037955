"""Add streams"""

import sqlalchemy as sa
from alembic import op

revision = "streams"
down_revision = "b2ebe943b198"


def upgrade() -> None:
    op.create_table(
        "streams",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("columns", sa.Text(), nullable=False),
        sa.Column("n_clusters", sa.Integer(), nullable=False),
        sa.Column("standardise", sa.Boolean(), nullable=False),
        sa.Column("memory", sa.Integer(), nullable=True),
        sa.Column("rows_seen", sa.BigInteger(), nullable=False),
        sa.Column("warming_up", sa.Boolean(), nullable=False),
        sa.Column("centres", sa.Text(), nullable=False),
        sa.Column("shares", sa.Text(), nullable=False),
        sa.Column("state", sa.LargeBinary(), nullable=True),
        sa.Column("dots", sa.LargeBinary(), nullable=True),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("trashed_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["author_id"], ["users.id"], name=op.f("fk_streams_author_id")),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name=op.f("fk_streams_project_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_streams")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("streams", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_streams_project_id"), ["project_id"], unique=False)

    op.create_table(
        "stream_steps",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("stream_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("n_clusters", sa.Integer(), nullable=True),
        sa.Column("key", sa.Text(), nullable=True),
        sa.Column("digest", sa.Text(), nullable=True),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("rows", sa.LargeBinary(), nullable=True),
        sa.Column("clusters", sa.LargeBinary(), nullable=True),
        sa.Column("loss", sa.Double(), nullable=True),
        sa.Column("rows_seen", sa.BigInteger(), nullable=True),
        sa.Column("centres", sa.Text(), nullable=True),
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name=op.f("fk_stream_steps_job_id")),
        sa.ForeignKeyConstraint(
            ["stream_id"], ["streams.id"], name=op.f("fk_stream_steps_stream_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_stream_steps")),
        sa.UniqueConstraint("stream_id", "key", name=op.f("uq_stream_steps_stream_id_key")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("stream_steps", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_stream_steps_job_id"), ["job_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_stream_steps_stream_id"), ["stream_id"], unique=False)
