"""`tablecoach sync`: joining a plant, and catching up with it."""

import os
import time
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.common import DataOption, JsonOption, answer, require_display, status_line
from config.errors import UserError

if TYPE_CHECKING:
    from app.records.database import Database
    from config.folders import Realm
    from config.settings import Plant

BROKER_S = 5


def sync(
    url: Annotated[str | None, typer.Option(help="The plant's database: postgresql://user@server/name.")] = None,
    broker: Annotated[str | None, typer.Option(help="The plant's broker: mqtts://user@server/prefix.")] = None,
    name: Annotated[str | None, typer.Option(help="This table's name. By default, the PC's.")] = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Exchange records with the plant, and send waiting events. The options are remembered."""
    from app.plant.joining import join_plant, name_broker
    from app.records.changes import log_change
    from app.records.database import Database, usual_folder
    from app.settings import read_settings, store_changes
    from config.folders import Realm, claim, usual_realm

    settings = read_settings(data := data or usual_folder())
    if not (url or broker or settings.plant.url or settings.plant.broker):
        raise UserError("This table is in no plant. Name its database with --url, or its broker with --broker.")
    realm = usual_realm(data)
    with closing(Database(data)) as database:
        wishes = {
            "plant.url": url and join_plant(database, realm, url, os.environ.get("PGPASSWORD")),
            "plant.broker": broker and name_broker(broker, os.environ.get("MQTT_PASSWORD")),
            "plant.name": name,
        }
        if changes := {key: value for key, value in wishes.items() if value and value != settings.value(key)}:
            with claim(data):
                settings = store_changes(data, changes)
            for key, value in changes.items():
                log_change(database, f"Setting {key}: to {value}")
        counts = _exchange(database, realm, settings.plant) if settings.plant.url else {}
        if settings.plant.broker:
            counts["events_published"] = _publish(database, database.realm or realm or Realm.REAL, settings.plant)
    if as_json:
        answer(counts)
    else:
        print(*(f"{name.replace('_', ' ')}: {count:,}" for name, count in counts.items()), sep="\n")


def _exchange(database: "Database", realm: "Realm | None", plant: "Plant") -> dict[str, int]:
    from app.plant.cargo import Round
    from app.plant.server import Server
    from app.plant.sync import Sync
    from app.records.erasing import scrub_if_due

    with closing(Server(plant.url or "")) as server, status_line() as tell:
        exchange, done = Sync(database, server, realm), Round(database.folder)
        while exchange.step(done):
            tell(f"{done.sent:,} records sent, {len(done.builds):,} builds received")
        exchange.report(plant.table_name, "Synced by command")
        exchange.note_in_step()
    scrub_if_due(database)
    return {
        "records_sent": done.sent,
        "builds_received": len(done.builds),
        "products_received": len(done.products),
        "people_erased": len(done.erased),
    }


def _publish(database: "Database", realm: "Realm", plant: "Plant") -> int:
    from app.plant.broker import Broker
    from app.records.outbox import count_waiting

    with closing(Broker(database, realm, plant, table=False)) as broker:
        sent, moved_s = 0, time.monotonic()
        while broker.problem or count_waiting(database):
            time.sleep(0.05)
            if broker.sent > sent:
                sent, moved_s = broker.sent, time.monotonic()
            elif time.monotonic() - moved_s > BROKER_S:
                raise UserError(
                    broker.problem or f"{plant.broker} acknowledges nothing. Check what this user may publish."
                )
    return broker.sent


def panel(data: DataOption = None) -> None:
    """Open the supervisor's panel alone, as on an office PC."""
    require_display()
    from app.ui.launch import open_table

    open_table(data, fullscreen=False, office=True)
