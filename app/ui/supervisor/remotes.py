"""Accepting a service on another PC: find it, compare its fingerprint, and give its secret."""

from functools import partial
from typing import TYPE_CHECKING

from app.services import USABLE
from app.ui.supervisor.dialogs import Choice, Message, Prompt
from config.camera import CameraChoice
from config.secrets import keep_secret
from config.settings import Remote
from hardware.services.links import try_remote
from hardware.services.trust import fingerprint, meet

if TYPE_CHECKING:
    from app.ui.supervisor.desk import Desk


class RemoteSetup:
    def __init__(self, desk: "Desk", kind: str) -> None:
        self._desk, self._kind = desk, kind
        now = desk.station.settings.remote.get(kind)
        ways = {self._ask_address: "Type its address", self._look: "Look on the network"}
        ways |= {partial(self._use, None): "Use this PC’s own"} if now else {}
        note = f"Now: {now.address}." if now else f"Start it there with: tablecoach serve {kind} --host 0.0.0.0"
        Choice(desk, "A service on another PC", ways, lambda way: way(), note=note)

    def _ask_address(self) -> None:
        Prompt(self._desk, "Its address and port", self._meet, note="Such as lab-pc:50051.")

    def _look(self) -> None:
        def find() -> dict[str, str]:
            from hardware.services.discovery import look_around

            return {each.address: f"{each.pc}, {each.address}" for each in look_around() if each.kind == self._kind}

        def offer(found: dict[str, str]) -> None:
            if found:
                Choice(self._desk, "Which one?", found, self._meet)
            else:
                self._desk.tell("None was found", "Start it with --announce, or type its address.")

        self._desk.attempt("Looking…", find, offer)

    def _meet(self, address: str) -> None:
        self._desk.attempt("Connecting…", partial(meet, address.strip()), self._compare)

    def _compare(self, remote: Remote) -> None:
        ask = partial(
            Prompt,
            self._desk,
            "Its secret",
            partial(self._try, remote),
            note="It printed that when it started.",
            secret=True,
        )
        if remote.certificate:
            text = f"{fingerprint(remote.certificate)}\nGo on only if the other PC has printed the same."
            Message(self._desk, "Is this its fingerprint?", text, {"It is the same": ask})
        else:
            ask()

    def _try(self, remote: Remote, secret: str) -> None:
        def accept() -> Remote:
            try_remote(remote, USABLE[self._kind], secret.strip())
            keep_secret(remote.address, secret.strip())
            return remote

        self._desk.attempt("Connecting…", accept, self._use)

    def _use(self, remote: Remote | None) -> None:
        station = self._desk.station
        if self._kind == "camera" and station.table:
            self._desk.tell("Not in the demonstration", "A real camera cannot see simulated parts.")
            return
        remotes = {kind: each for kind, each in (station.settings.remote | {self._kind: remote}).items() if each}
        self._desk.change_settings({"remote": remotes})
        if self._kind == "camera":
            station.choose_camera(CameraChoice(driver="remote", device=remote.address) if remote else None)
