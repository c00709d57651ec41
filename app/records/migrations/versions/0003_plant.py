"""Sharing records with a plant, and messages that wait for its broker."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    # A data folder may be copied or restored, and then gives out the same numbers again.
    with op.batch_alter_table("events") as events:
        events.drop_constraint("uq_events_sequence", type_="unique")
    for table in ("builds", "people", "sign_offs", "erased"):
        op.add_column(table, sa.Column("stamp", sa.BigInteger))
        op.create_index(f"ix_{table}_stamp", table, ["stamp"])
    op.add_column("people", sa.Column("shared", sa.JSON))
    op.add_column("station", sa.Column("received", sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("station", sa.Column("in_step", sa.Double))
    op.add_column("station", sa.Column("scrub_due", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_table(
        "revisions",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("product", sa.Text, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("bundle", sa.LargeBinary),
        sa.Column("stamp", sa.BigInteger, index=True),
    )
    op.add_column("station", sa.Column("mark", sa.String(32)))
    op.create_table(
        "marks",
        sa.Column("mark", sa.String(32), primary_key=True),
        sa.Column("stamp", sa.BigInteger, nullable=False, index=True),
    )
    op.create_table(
        "tables",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("contact", sa.Double, nullable=False),
        sa.Column("clock_ahead_s", sa.Double, nullable=False),
        sa.Column("unsent", sa.Integer, nullable=False),
        sa.Column("received", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "outbox",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("person_id", sa.String(32)),
        sa.Column("message", sa.JSON, nullable=False),
        sqlite_autoincrement=True,
    )
