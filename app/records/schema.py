"""The tables. A change here needs a migration, and `VERSION` names the latest one."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
    null,
)

VERSION = "0003"

metadata = MetaData()


def _traits() -> list[Column[float] | Column[str] | Column[bool]]:
    return [Column("height_cm", Double), Column("gender", Text), Column("glasses", Boolean)]


def _stamp(**options: Any) -> Column[int]:
    """The number that the plant's server gave this version of the row. With none, it is yet to be sent."""
    return Column("stamp", BigInteger, index=True, **options)


# One row: this table's id, whether its builds are real, the last sequence number it gave out, and what is left in
# the workpiece between builds; the plant's last mark and stamp that it has, and when it last had them all.
# On the plant's server, the sequence is that of the stamps.
station = Table(
    "station",
    metadata,
    Column("table_id", String(32), primary_key=True),
    Column("realm", Text),
    Column("sequence", BigInteger, nullable=False),
    Column("kit", JSON),
    Column("mark", String(32)),
    Column("received", BigInteger, nullable=False, server_default="0"),
    Column("in_step", Double),
    Column("scrub_due", Boolean, nullable=False, server_default=false()),
)

# The log. Rows never change, and go only when their person is erased. None holds a name or a trait.
events = Table(
    "events",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("table_id", String(32), nullable=False),
    Column("sequence", BigInteger, nullable=False),
    Column("time", Double, nullable=False),
    Column("build_id", String(32), nullable=False, index=True),
    Column("person_id", String(32), nullable=False),
    Column("product", Text, nullable=False),
    Column("revision", Integer),
    Column("variant", Text),
    Column("kind", Text, nullable=False),
    Column("step", Text),
    Column("part", Text),
    Column("side", Text),
    Column("witness", Text),
    Column("label", Text),
    Column("start_s", Double),
    Column("end_s", Double),
    Column("detail", Text),
)

# Each build's names and traits, and the sum of its events, written together with them.
builds = Table(
    "builds",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("table_id", String(32), nullable=False),
    Column("sequence", BigInteger, nullable=False),
    Column("time", Double, nullable=False),
    Column("person_id", String(32), nullable=False, index=True),
    Column("product", Text, nullable=False),
    Column("definition", String(32)),
    Column("run", Text, nullable=False),
    Column("worker", Text, nullable=False),
    *_traits(),
    Column("sleep", Integer),
    Column("status", Text, nullable=False, index=True),
    Column("duration_s", Double, nullable=False),
    Column("mistakes", Integer, nullable=False),
    Column("by_hand", Boolean, nullable=False),
    Column("steps", JSON, nullable=False),
    Column("guided", Boolean, nullable=False),
    Column("foreseen", JSON, nullable=False),
    Column("practice", JSON(none_as_null=True)),
    Column("in_ledger", Boolean, nullable=False, server_default=false()),
    _stamp(),
    Index("ix_builds_in_ledger", "in_ledger", "sequence"),
    UniqueConstraint("product", "run", name="uq_builds_run"),
)

# Every product definition that a build has used, by its digest, so that the build outlives any edit.
definitions = Table(
    "definitions", metadata, Column("digest", String(32), primary_key=True), Column("json", Text, nullable=False)
)

people = Table(
    "people",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("name", Text, nullable=False),
    *_traits(),
    Column("badge", String(64), unique=True),
    Column("preferences", JSON, nullable=False),
    Column("last_visit", Double),
    Column("added", Double, nullable=False, server_default="0"),
    Column("group", Text, nullable=False, server_default="trainee"),
    Column("products", JSON, nullable=False, server_default="[]"),
    Column("staff_number", Text),
    _stamp(onupdate=null()),
    Column("shared", JSON(none_as_null=True)),
)

# The ids of erased people, so that no backup brings them back.
erased = Table("erased", metadata, Column("person_id", String(32), primary_key=True), _stamp())

# A supervisor's word that someone is qualified, or no longer is. The latest counts.
sign_offs = Table(
    "sign_offs",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("person_id", String(32), nullable=False, index=True),
    Column("product", Text, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("time", Double, nullable=False),
    Column("supervisor", Text, nullable=False),
    Column("granted", Boolean, nullable=False),
    _stamp(),
)

# What supervisors have done. `what` never names the person.
changes = Table(
    "changes",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("time", Double, nullable=False),
    Column("person_id", String(32)),
    Column("what", Text, nullable=False),
)

# The products that the plant has, by the digest of their definitions. Only its server holds their files.
revisions = Table(
    "revisions",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("product", Text, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("bundle", LargeBinary),
    _stamp(),
)

# On the plant's server, a random mark for each time that stamps were given out. A server that lacks a table's last
# mark is another, or has been put back to a backup.
marks = Table(
    "marks",
    metadata,
    Column("mark", String(32), primary_key=True),
    Column("stamp", BigInteger, nullable=False, index=True),
)

# On the plant's server, what each table last said of itself.
tables = Table(
    "tables",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("contact", Double, nullable=False),
    Column("clock_ahead_s", Double, nullable=False),
    Column("unsent", Integer, nullable=False),
    Column("received", BigInteger, nullable=False),
)

# Messages that the broker has not acknowledged yet.
outbox = Table(
    "outbox",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("person_id", String(32)),
    Column("message", JSON, nullable=False),
    sqlite_autoincrement=True,
)

# The ledger: the next three tables are worked out from the builds, to answer questions quickly.
# Mistakes are unknown where no camera checked. `number` counts the person's builds of the product, and `route` is
# the same for finished builds in the same order.
results = Table(
    "results",
    metadata,
    Column("product", Text, primary_key=True),
    Column("time", Double, primary_key=True),
    Column("build_id", String(32), primary_key=True),
    Column("person_id", String(32), nullable=False),
    Column("number", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("mode", Text),
    Column("duration_s", Double),
    Column("mistakes", Integer),
    Column("mastery", Double),
    Column("route", BigInteger),
    Index("ix_results_person", "person_id", "product", "time"),
    sqlite_with_rowid=False,
)

# Each mistake, with the part that went in and the one that was wanted, and each step that needed more help.
troubles = Table(
    "troubles",
    metadata,
    Column("product", Text, nullable=False),
    Column("time", Double, nullable=False),
    Column("person_id", String(32), nullable=False, index=True),
    Column("step", Text, nullable=False),
    Column("mistake", Boolean, nullable=False),
    Column("part", Text),
    Column("wanted", Text),
    Index("ix_troubles_step", "product", "step", "mistake", "part", "wanted", "time", "person_id"),
)

# A person's standing in a product, up to the build with this sequence number, and the gist of that.
standings = Table(
    "standings",
    metadata,
    Column("person_id", String(32), primary_key=True),
    Column("product", Text, primary_key=True),
    Column("sequence", BigInteger, nullable=False),
    Column("builds", Integer, nullable=False),
    Column("gist", Text, nullable=False),
    Column("standing", Text, nullable=False),
)
