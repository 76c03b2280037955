"""Add test tables"""

import sqlalchemy as sa
from alembic import op

revision = "b2ebe943b198"
down_revision = "tables1"


def upgrade() -> None:
    with op.batch_alter_table("comparisons", table_kwargs={"sqlite_autoincrement": True}) as table:
        table.add_column(sa.Column("test_dataset_id", sa.Integer(), nullable=True))
        table.create_index("ix_comparisons_test_dataset_id", ["test_dataset_id"])
        table.create_foreign_key("fk_comparisons_test_dataset_id", "datasets", ["test_dataset_id"], ["id"])
