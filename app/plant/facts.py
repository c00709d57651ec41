"""Erasures and sign-offs. Neither ever changes, so they cannot conflict."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from app.plant.cargo import Cargo, LocalChange, Row, erased_among, person_is_settled, rows_of
from app.plant.server import take_stamps
from app.records import schema
from app.records.changes import note_change
from app.records.erasing import delete_people


class _Facts(Cargo):
    def send(self, rows: list[Row], local: Connection, server: Connection) -> LocalChange:
        (key,) = self.table.primary_key
        there = rows_of(server, select(self.table).where(key.in_([row[key.name] for row in rows])))
        known = {row[key.name] for row in there}
        new = self.admit([row for row in rows if row[key.name] not in known], server)
        if new := [row | {"stamp": stamp} for row, stamp in zip(new, take_stamps(server, len(new)), strict=True)]:
            server.execute(insert(self.table), new)
        return lambda local: self._keep(local, there + new)

    def receive(self, rows: list[Row], local: Connection, server: Connection) -> LocalChange:
        self.round.people |= {row["person_id"] for row in rows}
        return lambda local: self._keep(local, self.admit(rows, local))

    def admit(self, rows: list[Row], connection: Connection) -> list[Row]:
        """Those that may be stored there, once room is made for them."""
        gone = erased_among(connection, [row["person_id"] for row in rows])
        return [row for row in rows if row["person_id"] not in gone]

    def _keep(self, local: Connection, rows: list[Row]) -> None:
        (key,) = self.table.primary_key
        if rows:
            local.execute(delete(self.table).where(key.in_([row[key.name] for row in rows])))
            local.execute(insert(self.table), rows)


class SignOffs(_Facts):
    table = schema.sign_offs

    def ready(self) -> Iterable[ColumnElement[bool]]:
        return [person_is_settled(self.table)]


class Erasures(_Facts):
    table = schema.erased

    def receive(self, rows: list[Row], local: Connection, server: Connection) -> LocalChange:
        def erase(local: Connection) -> None:
            if new := {row["person_id"] for row in rows} - erased_among(local, [row["person_id"] for row in rows]):
                delete_people(local, new)
                note_change(local, f"People erased at another table: {len(new)}")
                local.execute(update(schema.station).values(scrub_due=True))
                self.round.erased |= new
            self._keep(local, rows)

        return erase

    def admit(self, rows: list[Row], connection: Connection) -> list[Row]:
        if rows:
            delete_people(connection, [row["person_id"] for row in rows])
        return rows
