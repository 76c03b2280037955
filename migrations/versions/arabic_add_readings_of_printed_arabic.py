"""Add readings of printed Arabic"""

import sqlalchemy as sa
from alembic import op

revision = "arabic"
down_revision = "uploads"


def upgrade() -> None:
    op.create_table(
        "arabic_readings",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=True),
        sa.Column("sample", sa.Text(), nullable=True),
        sa.Column("font", sa.Text(), nullable=False),
        sa.Column("font_file_id", sa.Integer(), nullable=True),
        sa.Column("despeckle", sa.Boolean(), nullable=True),
        sa.Column("true_text", sa.Text(), nullable=False),
        sa.Column("picture_id", sa.Integer(), nullable=True),
        sa.Column("page", sa.Text(), nullable=True),
        sa.Column("transcripts", sa.Text(), nullable=False),
        sa.Column("notices", sa.Text(), nullable=False),
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("trashed_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["author_id"], ["users.id"], name=op.f("fk_arabic_readings_author_id")),
        sa.ForeignKeyConstraint(["font_file_id"], ["blobs.id"], name=op.f("fk_arabic_readings_font_file_id")),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name=op.f("fk_arabic_readings_job_id")),
        sa.ForeignKeyConstraint(["picture_id"], ["blobs.id"], name=op.f("fk_arabic_readings_picture_id")),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name=op.f("fk_arabic_readings_project_id")),
        sa.ForeignKeyConstraint(["source_id"], ["blobs.id"], name=op.f("fk_arabic_readings_source_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_arabic_readings")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("arabic_readings", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_arabic_readings_font_file_id"), ["font_file_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_arabic_readings_job_id"), ["job_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_arabic_readings_picture_id"), ["picture_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_arabic_readings_project_id"), ["project_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_arabic_readings_source_id"), ["source_id"], unique=False)
