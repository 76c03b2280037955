"""Let a run have a model for each decision rule"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    with op.batch_alter_table("models", table_kwargs={"sqlite_autoincrement": True}) as models:
        models.drop_constraint(op.f("uq_models_run_id"), type_="unique")
        models.add_column(sa.Column("decision", sa.Text(), nullable=True))
        models.add_column(sa.Column("rule", sa.Text(), nullable=True))
    op.create_index(op.f("ix_models_run_id"), "models", ["run_id"])
