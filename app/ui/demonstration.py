"""The demonstration's own buttons, and the simulated trainee whom one can watch."""

import random
from collections.abc import Callable

from PySide6.QtCore import QEasingCurve, QPointF, QTimer, QVariantAnimation

from app.simulation.actions import Flip, Place, Plug, Remove
from app.simulation.trainees import Trainee
from app.training.guidance import Advice, Guidance
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.kit import Held, Kit
from app.ui.panel import Panel
from app.vision import Pluggable
from assets.words import tr
from config.preferences import Preferences

THINK_MS, CARRY_MS = 1900, 900


class Demonstration:
    def __init__(
        self,
        parent: Panel,
        kit: Kit,
        guidance: Callable[[], Guidance],
        plug: Callable[[], Pluggable | None],
        preferences: Preferences,
    ) -> None:
        self._kit, self._guidance, self._plug = kit, guidance, plug
        self._trainee: Trainee | None = None
        self._held: Held | None = None
        self._think = QTimer(parent, singleShot=True)
        self._think.timeout.connect(self._act)
        self._carry = QVariantAnimation(
            parent, duration=CARRY_MS, easingCurve=QEasingCurve(QEasingCurve.Type.InOutCubic)
        )
        self._carry.valueChanged.connect(lambda point: self._held and self._held.centre_on(point))
        self._carry.finished.connect(lambda: self._put_down(self._carry.endValue()))
        small = theme.SMALL_BOLD
        self._watch = TouchButton(parent, layout.flanks(preferences)[0][0], "", self._toggle_watching, style=small)
        self._turn = TouchButton(parent, layout.flanks(preferences)[1][0], "", lambda: kit.perform(Flip()), style=small)
        self._camera = TouchButton(parent, layout.CORNER_BUTTONS[1], "", self._toggle_camera, style=small)

    @property
    def watching(self) -> bool:
        return self._trainee is not None

    def refresh(self, *, live: bool, building: bool = True) -> None:
        """The parts can be handled while `live`; the other buttons are for when someone is `building`."""
        guidance = self._guidance()
        self._kit.live, self._kit.finished = live, guidance.advice is Advice.DONE
        if not (live and building):
            self._stop()
        self._kit.refresh()
        self._watch.restyle(*((tr("Take over"), "pause") if self.watching else (tr("Watch"), "watch")))
        self._turn.restyle(
            tr("Turn over"), "turn", primary=guidance.advice is Advice.FLIP and guidance.watched and not guidance.silent
        )
        self._camera.restyle(tr("Plug in camera") if self._unplugged else tr("Unplug camera"), "camera")
        self._watch.setEnabled(self.watching or not guidance.running)
        self._turn.setVisible(live)
        self._watch.setVisible(live and building)
        self._camera.setVisible(live and building and self._plug() is not None)

    @property
    def _unplugged(self) -> bool:
        plug = self._plug()
        return plug is not None and not plug.plugged

    def _toggle_camera(self) -> None:
        self._kit.perform(Plug("camera", self._unplugged))

    def _toggle_watching(self) -> None:
        if self.watching:
            self._stop()
        else:
            self._trainee = Trainee.drawn(random.Random())
            self._think.start(300)
        self.refresh(live=True)

    def _stop(self) -> None:
        self._trainee = None
        self._think.stop()
        self._carry.stop()
        self._put_down(None)

    def _act(self) -> None:
        assert self._trainee
        kit = self._kit
        match action := self._trainee.act(self._guidance(), kit.table):
            case Place(part, slot):
                self._begin_carrying(part, None, kit.home_of(part), kit.slot_area(slot, part).center())
            case Remove(slot):
                part = kit.table.contents[slot]
                self._begin_carrying(part, slot, kit.slot_area(slot, part).center(), kit.home_of(part))
            case _:
                kit.perform(action)
        if not self._held:
            self._carry_on()

    def _begin_carrying(self, part: str, slot: str | None, start: QPointF, end: QPointF) -> None:
        self._carry.setStartValue(start)
        self._carry.setEndValue(end)
        self._held = self._kit.pick_up(part, slot, start)
        if self._held:
            self._carry.start()

    def _put_down(self, at: QPointF | None) -> None:
        held, self._held = self._held, None
        if held:
            self._kit.put_down(held, at)
            self._carry_on()

    def _carry_on(self) -> None:
        """The trainee stops after one build, so that its end screen can be read."""
        guidance = self._guidance()
        if self.watching and guidance.advice is Advice.DONE:
            self._toggle_watching()
        elif self.watching:
            self._think.start(THINK_MS if guidance.running else 200)
