"""`tablecoach simulate`: the table without a window."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.common import STANDARD_STREAM, DataOption, JsonOption, answer, input_lines, with_progress
from config.errors import UserError

if TYPE_CHECKING:
    from app.simulation.runs import SimulatedClock, Tally
    from app.station import Station


def simulate(
    script: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Do one action a line, and answer each. - is standard input.")
    ] = None,
    builds: Annotated[int | None, typer.Option(min=0, metavar="N", help="Let simulated trainees build.")] = None,
    replay: Annotated[Path | None, typer.Option(metavar="FILE", help="Guide the builds recorded in a file.")] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the same trainees.")] = 0,
    product: Annotated[str | None, typer.Option(metavar="ID", help="The product, if not the usual one.")] = None,
    vision: Annotated[
        bool, typer.Option("--vision", help="See through rendered frames and the real detector.")
    ] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Let the script carry on an interrupted build.")] = False,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run the simulated table without a window. Its builds are stored as simulated."""
    import time

    from app.events import Mode
    from app.simulation.actions import Clear, perform
    from app.simulation.runs import SimulatedClock
    from app.station import Station
    from config.folders import Realm, data_folder

    if [script, builds, replay].count(None) != 2:
        raise UserError("Give exactly one of --script FILE, --builds N and --replay FILE.")
    clock, mapper = SimulatedClock(), None
    if vision:
        from app.ui.storage import table_map

        mapper = table_map
    folder, now = data or data_folder(Realm.SIMULATED), time.monotonic if script else clock
    with Station(folder, Realm.SIMULATED, headless=True, product_id=product, mapper=mapper, clock=now) as station:
        if builds is None:
            station.session.choose_mode(Mode.GUIDED)
        if script and resume and (interrupted := station.log.interrupted()):
            station.resume(interrupted)
        else:
            station.sign_in(station.session.visit)
            perform(station, Clear())
        if script:
            _run_script(station, script)
        else:
            _report(_replay(station, clock, replay) if replay else _train(station, clock, builds or 0, seed), as_json)


def _run_script(station: "Station", script: Path) -> None:
    from app.simulation.script import play_script
    from config.files import read_text

    piped = script == STANDARD_STREAM
    lines = input_lines() if piped else read_text(script).split("\n")
    for each in play_script(station, lines, "standard input" if piped else str(script)):
        answer(each)


def _train(station: "Station", clock: "SimulatedClock", builds: int, seed: int) -> "Tally":
    from app.simulation.runs import Tally, train_class
    from app.supervision.ledger import catch_up

    tally = Tally()
    for _ in with_progress(train_class(station, clock, tally, builds=builds, seed=seed), "Building", builds):
        pass
    catch_up(station.database)
    return tally


def _replay(station: "Station", clock: "SimulatedClock", path: Path) -> "Tally":
    from app.records.recordings import read_recordings
    from app.simulation.runs import Tally, replay

    tally, recordings = Tally(), read_recordings(path, station.catalogue)
    try:
        for _ in with_progress(replay(station, clock, tally, recordings), "Replaying", len(recordings)):
            pass
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    return tally


def _report(tally: "Tally", as_json: bool) -> None:
    from assets.words import counted

    share = round(100 * tally.foreseen / tally.steps, 1) if tally.steps else None
    if as_json:
        answer({"simulated": True, **asdict(tally), "foreseen_percent": share})
        return
    print(f"Simulated table: {counted(tally.builds, 'build')} begun, {tally.finished:,} finished.")
    print(f"{counted(tally.steps, 'step')}, {counted(tally.mistakes, 'mistake')}.")
    if tally.qualified:
        print(f"{counted(tally.qualified, 'simulated trainee')} qualified.")
    if tally.steps:
        print(
            f"The suggestion was the worker's next move in {tally.foreseen:,} of {counted(tally.steps, 'step')} "
            f"({share}%)."
        )
    if tally.skipped_rows:
        print(
            f"{counted(tally.skipped_rows, 'row was', 'rows were')} passed over: "
            "the part was in or out already, or the build was over."
        )
