"""`tablecoach report`: how far each person has come."""

from contextlib import closing
from typing import Annotated

import typer

from app.cli.common import DataOption, JsonOption, answer


def report(
    product: Annotated[str | None, typer.Option(metavar="ID", help="The product, if not the usual one.")] = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """List each person's builds, qualification and mastery of each step, as of now."""
    import time

    from app.records.builds import BuildLog
    from app.records.database import existing_records
    from app.records.people import People
    from app.station import chosen_product
    from app.training.mastery import Standing
    from assets.catalogue import Catalogue
    from config.folders import Realm
    from config.settings import read_settings

    with closing(existing_records(data)) as database:
        folder, realm = database.path.parent, database.realm or Realm.REAL
        log, settings, now = BuildLog(database, realm), read_settings(folder), time.time()
        chosen = chosen_product(folder, settings, Catalogue(folder), product)
        standings = {
            visit.name or "": Standing.of(log.practices(visit.person_id, chosen.id))
            for visit in People(database).everyone()
        }
    people = [
        {
            "name": name,
            "builds": standing.builds,
            "qualified": standing.is_qualified(chosen, settings.coach.clean_builds),
            "unchecked_tests": standing.unchecked_tests,
            "mastery": {step: round(standing.mastery(step, now), 3) for step in chosen.step},
        }
        for name, standing in sorted(standings.items())
    ]
    if as_json:
        answer(
            {"product": chosen.id, "revision": chosen.revision, "simulated": realm is Realm.SIMULATED, "people": people}
        )
        return
    print(f"{chosen.id}, revision {chosen.revision}: {realm} builds")
    for person, (name, standing) in zip(people, sorted(standings.items()), strict=True):
        weakest = min(chosen.step, key=lambda step: standing.mastery(step, now))
        status = "qualified" if person["qualified"] else "in training"
        print(
            f"{name:30}{standing.builds:5} builds  {status:13}weakest: {weakest}, {standing.mastery(weakest, now):.0%}"
        )
