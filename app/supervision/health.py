"""How the devices of a running table are doing. Each answer is quick, and opens nothing."""

import shutil

from app.doctor import Finding, voice_trouble
from app.records.backups import kept_backups
from app.station import Station
from app.supervision.reports import moment
from hardware.sensors.registry import FOR_STUDIES

LOW_DISK_MB = 500


def camera(station: Station) -> Finding:
    choice = station.vision.folder.choice
    if not station.settings.camera.enabled:
        return Finding("camera", "off", "Switched off. Trainees confirm each step by hand.")
    if station.vision.camera and choice:
        problem = station.vision.camera.problem
        return Finding("camera", "problem" if problem else "ok", problem or f"{choice.name or choice.device} works.")
    if station.vision.detector:
        return Finding("camera", "ok", "Simulated: the table simply knows where the parts are.")
    return Finding("camera", "off", "None is chosen, so trainees confirm each step by hand.")


def speech(station: Station) -> Finding:
    if not station.voice:
        return Finding("speech", "off", "Switched off. The captions say the same.")
    problem = station.voice.problem
    return voice_trouble(problem) if problem else Finding("speech", "ok", "No sentence has failed. Test plays one.")


def predictor(station: Station) -> Finding:
    if not station.settings.prediction.enabled:
        return Finding("predictor", "off", "Switched off. Steps are suggested in the product’s own order.")
    problem, name = station.learner.problem, station.settings.prediction.predictor
    return Finding(
        "predictor", "problem" if problem else "ok", problem or f"{name} is in use, and learns from every build."
    )


def lift(station: Station) -> Finding:
    if not (lift := station.devices.lift):
        return Finding("height", "off", "Switched off. The table’s own buttons still work.")
    lift.attend()
    height = f"The glass is at {lift.height_mm / 10:.0f} cm." if lift.height_mm else "It is being asked for its height."
    return Finding("height", "problem" if lift.problem else "ok", lift.problem or _labelled(station, height))


def sensor(station: Station, kind: str) -> Finding:
    if not station.settings.value(kind).enabled:
        return Finding(kind, "off", "Switched off." + " It is for scientific studies alone." * (kind in FOR_STUDIES))
    if not (client := station.devices.sensors.get(kind)):
        return Finding(kind, "ok", _labelled(station, "It starts only inside a study, after a participant’s consent."))
    return Finding(kind, "problem" if client.problem else "ok", client.problem or _labelled(station, "It works."))


def _labelled(station: Station, words: str) -> str:
    return f"Simulated. {words}" if station.table else words


def records(station: Station, chore_problem: str | None) -> Finding:
    folder = station.database.folder
    if problem := chore_problem or station.database.clock_problem():
        return Finding("records", "problem", problem)
    if (free_mb := shutil.disk_usage(folder).free / 1e6) < LOW_DISK_MB:
        return Finding("records", "problem", f"Only {free_mb:.0f} MB are free on the disk. Make room.")
    backups = kept_backups(folder)
    latest = (
        f"Last backup {moment(backups[0].stat().st_mtime)}." if backups else "The first daily backup is still to come."
    )
    return Finding("records", "ok", f"{latest} {free_mb / 1000:,.0f} GB are free.")
