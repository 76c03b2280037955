"""Add table versions and labels"""

import sqlalchemy as sa
from alembic import op

revision = "tables1"
down_revision = "team1"


def upgrade() -> None:
    with op.batch_alter_table("datasets", table_kwargs={"sqlite_autoincrement": True}) as table:
        table.add_column(sa.Column("labels_id", sa.Integer(), nullable=True))
        table.add_column(sa.Column("labels_name", sa.Text(), nullable=True))
        table.add_column(sa.Column("lineage", sa.Text(), nullable=False))
        table.add_column(sa.Column("version", sa.Integer(), nullable=False))
        table.add_column(sa.Column("map", sa.Text(), nullable=True))
        table.create_index(table.f("ix_datasets_labels_id"), ["labels_id"])
        table.create_index(table.f("ix_datasets_lineage"), ["lineage"])
        table.create_foreign_key(table.f("fk_datasets_labels_id"), "blobs", ["labels_id"], ["id"])
