"""Minding a station between touches: its readings, its chores, and whether anyone is there."""

import time
from typing import TYPE_CHECKING

from app.plant.liaison import Liaison
from app.station import Station
from app.supervision.chores import Chores
from app.ui.pages.build import BuildPage

if TYPE_CHECKING:
    from app.ui.window import Window


class Attendant:
    """Parts that go in and out count as activity; hints that nobody follows do not."""

    def __init__(self, window: "Window", station: Station) -> None:
        self._window, self._station, self.chores = window, station, Chores(station)
        self.liaison = Liaison(station, office=window.office)
        self._contents: object = None
        self._ticked_s = time.monotonic()

    def tick(self) -> None:
        window, session, door = self._window, self._station.session, self._window.door
        before_s, self._ticked_s = self._ticked_s, time.monotonic()
        covered = window.notice.isVisible() or door.dialog
        if building := bool(window.table and isinstance(window.table.page, BuildPage) and not covered):
            session.poll()
        else:
            session.leave_out(self._ticked_s - before_s)
        if covered and (lift := self._station.devices.lift):
            lift.release()
        if sitting := self._station.lab.sitting:
            sitting.collect(session if building else None)
        if (moved := session.guidance.move.contents) != self._contents or door.busy:
            self._contents = moved
            window.stir()
        self._notice_people()
        self._rest_if_idle()
        self._mind_the_plant()
        if self.chores.tick(idle=bool(door.dialog or window.sleep.isVisible())):
            window.lay_table_anew()
        window.sleep.tidy(self.chores.is_erasing)

    def close(self) -> None:
        self.liaison.close()
        self.chores.close()

    def _mind_the_plant(self) -> None:
        window, guidance = self._window, self._station.session.guidance
        signed_in = bool(window.table and window.table.signed_in)
        states = {
            "Office": window.office,
            "With the supervisor": window.door.is_open,
            f"Building: {guidance.product.name}": guidance.running,
            "In use": signed_in,
            "Free": True,
        }
        # Someone may be half-way through signing in.
        in_use = signed_in or not (window.table and window.table.page.lasting)
        if self.liaison.tick(
            next(state for state, holds in states.items() if holds), signed_in=in_use, in_panel=window.door.is_open
        ):
            window.lay_table_anew()
        if window.office and not (window.door.is_open or window.door.dialog):
            window.door.enter()

    def _notice_people(self) -> None:
        presence, kinect = self._station.presence, self._station.devices.sensors.get("kinect")
        was_here = presence.here
        for sample in kinect.take() if kinect else ():
            presence.hear(sample)
        if presence.here and not was_here:
            self._window.stir()
            self._window.sleep.wake()

    def _rest_if_idle(self) -> None:
        window, station = self._window, self._station
        idle_minutes = window.idle_s / 60
        # A touch shows that someone is here, whatever the Kinect says.
        has_left = station.presence.has_left and idle_minutes > 0.5
        if window.door.is_open or window.door.dialog:
            if has_left or idle_minutes > station.settings.privacy.lock_minutes:
                window.door.lock()
        elif (has_left or idle_minutes > station.settings.coach.idle_minutes) and not window.sleep.isVisible():
            window.rest()
            self.chores.apply_retention()
