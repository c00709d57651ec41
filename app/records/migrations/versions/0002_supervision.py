"""People's groups and products, sign-offs, erasures, the log of changes, and the ledger."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    # Builds now carry the rule for qualifying, and the steps that have changed. Older ones get the usual rule.
    if op.get_bind().dialect.name == "sqlite":
        op.execute("UPDATE builds SET practice = json_insert(practice, '$[#]', 3, '$[#]', json('{}'))")
    op.create_table(
        "changes",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("time", sa.Double(), nullable=False),
        sa.Column("person_id", sa.String(length=32), nullable=True),
        sa.Column("what", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_table(
        "erased", sa.Column("person_id", sa.String(length=32), nullable=False), sa.PrimaryKeyConstraint("person_id")
    )
    op.create_table(
        "results",
        sa.Column("product", sa.Text(), nullable=False),
        sa.Column("time", sa.Double(), nullable=False),
        sa.Column("build_id", sa.String(length=32), nullable=False),
        sa.Column("person_id", sa.String(length=32), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("mode", sa.Text(), nullable=True),
        sa.Column("duration_s", sa.Double(), nullable=True),
        sa.Column("mistakes", sa.Integer(), nullable=True),
        sa.Column("mastery", sa.Double(), nullable=True),
        sa.Column("route", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("product", "time", "build_id"),
        sqlite_with_rowid=False,
    )
    with op.batch_alter_table("results") as batch_op:
        batch_op.create_index("ix_results_person", ["person_id", "product", "time"])

    op.create_table(
        "sign_offs",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("person_id", sa.String(length=32), nullable=False),
        sa.Column("product", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("time", sa.Double(), nullable=False),
        sa.Column("supervisor", sa.Text(), nullable=False),
        sa.Column("granted", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("sign_offs") as batch_op:
        batch_op.create_index(batch_op.f("ix_sign_offs_person_id"), ["person_id"])

    op.create_table(
        "standings",
        sa.Column("person_id", sa.String(length=32), nullable=False),
        sa.Column("product", sa.Text(), nullable=False),
        sa.Column("sequence", sa.BigInteger(), nullable=False),
        sa.Column("builds", sa.Integer(), nullable=False),
        sa.Column("gist", sa.Text(), nullable=False),
        sa.Column("standing", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("person_id", "product"),
    )
    op.create_table(
        "troubles",
        sa.Column("product", sa.Text(), nullable=False),
        sa.Column("time", sa.Double(), nullable=False),
        sa.Column("person_id", sa.String(length=32), nullable=False),
        sa.Column("step", sa.Text(), nullable=False),
        sa.Column("mistake", sa.Boolean(), nullable=False),
        sa.Column("part", sa.Text(), nullable=True),
        sa.Column("wanted", sa.Text(), nullable=True),
    )
    with op.batch_alter_table("troubles") as batch_op:
        batch_op.create_index(batch_op.f("ix_troubles_person_id"), ["person_id"])
        batch_op.create_index("ix_troubles_step", ["product", "step", "mistake", "part", "wanted", "time", "person_id"])

    with op.batch_alter_table("builds") as batch_op:
        batch_op.add_column(sa.Column("in_ledger", sa.Boolean(), server_default=sa.false(), nullable=False))
        batch_op.create_index("ix_builds_in_ledger", ["in_ledger", "sequence"])

    with op.batch_alter_table("people") as batch_op:
        batch_op.add_column(sa.Column("added", sa.Double(), server_default="0", nullable=False))
        batch_op.add_column(sa.Column("group", sa.Text(), server_default="trainee", nullable=False))
        batch_op.add_column(sa.Column("products", sa.JSON(), server_default="[]", nullable=False))
        batch_op.add_column(sa.Column("staff_number", sa.Text(), nullable=True))
        batch_op.alter_column("last_visit", existing_type=sa.DOUBLE(), nullable=True)
