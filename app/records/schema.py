"""The tables. A change here needs a migration, and `VERSION` names the latest one."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
)

VERSION = "0001"

metadata = MetaData()


def _traits() -> list[Column[float] | Column[str] | Column[bool]]:
    return [Column("height_cm", Double), Column("gender", Text), Column("glasses", Boolean)]


# One row: this table's id, whether its builds are real, the last sequence number it gave out, and what is left in
# the workpiece between builds.
station = Table(
    "station",
    metadata,
    Column("table_id", String(32), primary_key=True),
    Column("realm", Text),
    Column("sequence", BigInteger, nullable=False),
    Column("kit", JSON),
)

# The log. Rows are only ever added, and none holds a name or a trait.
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
    UniqueConstraint("table_id", "sequence", name="uq_events_sequence"),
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
    Column("last_visit", Double, nullable=False),
)
