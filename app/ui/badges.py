"""What the far edge says about the table and the person at it."""

from collections.abc import Iterator

from app.station import Station
from app.ui.header import Badge
from app.ui.pages.welcome import WelcomePage
from app.ui.table import Table
from assets.words import tr
from hardware.sensors.registry import FOR_STUDIES


def table_badges(table: Table, station: Station) -> Iterator[Badge]:
    if table.signed_in:
        yield from _for_the_trainee(table, station)
    elif isinstance(table.page, WelcomePage) and station.vision.camera and station.vision.camera.problem:
        yield Badge("camera", tr("The camera is not ready"), caution=True)
    if order := station.session.order:
        yield Badge("plant", f"{order}: {table.product.name}, {table.product.variant.replace('_', ' ')}")
    if sitting := station.lab.sitting:
        measured = ", ".join(FOR_STUDIES[kind].measured for kind in sitting.sensors)
        yield Badge("target", f"Study: recording {measured or 'builds'}", caution=True)
    if station.table:
        yield Badge("simulated", tr("Simulated table"), caution=True)


def _for_the_trainee(table: Table, station: Station) -> Iterator[Badge]:
    guidance = station.session.guidance
    if station.presence.stoops:
        yield Badge("up", tr("Straighten your back for a moment"))
    if station.voice and (problem := station.voice.problem):
        yield Badge("mute", tr(problem))
    if table.page.hands_on and not guidance.watched:
        if guidance.mode.is_unaided:
            yield Badge("hand", tr("No camera"), caution=True)
        elif station.vision.detector:
            yield Badge("hand", tr("Camera lost: tap Next after each step"), caution=True)
        else:
            yield Badge("hand", tr("No camera: tap Next after each step"))
    yield Badge("person", tr("Simulated trainee") if table.is_watched else station.session.visit.name or tr("Guest"))
