"""Teaching the camera a product, by building it once."""

from collections.abc import Callable
from functools import partial

from app.training.guidance import Move
from app.training.teach_in import TeachingStep, teaching_steps
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.errands import Errands
from app.ui.pages.page import Page
from app.ui.panel import Panel
from app.ui.pictures import Pictures
from app.ui.stage import Stage
from app.ui.trays import TAKE, Cue
from config.product import Product
from hardware.camera_service.camera_pb2 import Verdict
from hardware.camera_service.client import CameraClient


class TeachingPage(Page):
    """`changed` is called at each new step. `leave` is told the last step done, which is how the kit now lies."""

    hands_on = True

    def __init__(
        self,
        parent: Panel,
        camera: CameraClient,
        product: Product,
        pictures: Pictures,
        *,
        changed: Callable[[], None],
        leave: Callable[[TeachingStep | None], None],
    ) -> None:
        super().__init__(parent)
        self._camera, self._product, self._changed, self._errands = camera, product, changed, Errands(self)
        self._steps, self._done = teaching_steps(product), 0
        self.verdict: list[str] | None = None
        self.note, self._failed = "", False
        self._stage = Stage(self, pictures)
        self._leave = TouchButton(
            self,
            layout.LEFT_BUTTONS[2],
            "Cancel",
            lambda: leave(self._steps[self._done - 1] if self._done else None),
            icon="leave",
        )
        self._next = TouchButton(self, layout.RIGHT_BUTTONS[2], "Next", self._photograph, icon="camera", primary=True)
        self._present()

    @property
    def _move(self) -> Move | None:
        return self._steps[self._done].move if self._done < len(self._steps) else None

    def cue(self) -> tuple[str | None, Cue] | None:
        move = self._move
        return (move.part, TAKE) if move and move.part and not move.only_turn else None

    def draw(self, canvas: Canvas) -> None:
        if self.verdict is not None:
            self._draw_verdict(canvas, self.verdict)
        elif self._failed:
            canvas.caption(layout.SENTENCE.united(layout.PROGRESS), "warning", self.note, theme.SENTENCE, theme.CAUTION)
        else:
            sentence = self._steps[self._done].sentence if self._move else "Learning, and testing itself…"
            canvas.caption(layout.SENTENCE, None, sentence, theme.SENTENCE, theme.INK)
            canvas.text(layout.PROGRESS, self.note, theme.SMALL, theme.MUTED, MIDDLE)

    def _photograph(self) -> None:
        if not self._move:
            self._present()
        elif (step := self._steps[self._done]).photographed:
            self._say("Taking the picture…", working=True)
            self._errands.run(
                partial(self._camera.teach, step.contents, step.side), lambda _: self._advance(), self._fail
            )
        else:
            self._advance()

    def _advance(self) -> None:
        self._done += 1
        self._present()
        self._changed()

    def _present(self) -> None:
        if self._move:
            self._stage.play(self._move, from_left=True, fault=False)
            self._say(f"Teaching, step {self._done + 1} of {len(self._steps)}. Take your hands away, then tap Next.")
        else:
            self._stage.play(Move(self._steps[-1].contents, self._steps[-1].side), from_left=True, fault=False)
            self._say("If the image network is not on this PC yet, it is downloaded from huggingface.co.", working=True)
            pictures = sum(step.photographed for step in self._steps)
            self._errands.run(partial(self._camera.finish_teaching, pictures), self._conclude, self._fail)

    def _fail(self, message: str) -> None:
        self._say(message)
        self._failed = True

    def _say(self, note: str, *, working: bool = False) -> None:
        self.note, self._failed = note, False
        self._next.setEnabled(not working)
        self._leave.setEnabled(not working)
        self.update()

    def _conclude(self, verdict: Verdict) -> None:
        def named(part: str) -> str:
            return f"the {self._product.parts[part].name}" if part else "an empty slot"

        self.verdict = [
            f"It confuses {' with '.join(map(named, pair.names))}. Mark one of them." for pair in verdict.confused
        ]
        if verdict.needs_mark:
            self.verdict.append(f"The {self._product.base.name} looks the same turned round. Put a mark on one corner.")
        if not verdict.has_network:
            self.verdict.append("The image network could not be downloaded, so the camera will ask more often.")
        self._stage.hide()
        self._leave.hide()
        self._next.action = self._leave.action
        self._next.restyle("Done", "check", primary=True)
        self._say("")

    def _draw_verdict(self, canvas: Canvas, problems: list[str]) -> None:
        sheet, colour = layout.SHEET, theme.CAUTION if problems else theme.ACCENT
        canvas.box(sheet, theme.SURFACE)
        sheet = sheet.translated(0, 0 if problems else 40)
        canvas.icon("warning" if problems else "check", layout.band(sheet, 30, 50).center(), 44, colour)
        title = f"The camera has learned the {self._product.name}" + ", but…" * bool(problems)
        canvas.text(layout.band(sheet, 88, 26), title, theme.TITLE, align=MIDDLE)
        advice = [*problems[:5], "Then teach it again."] if problems else ["In its own test it told every part apart."]
        canvas.text(
            layout.band(sheet, 120, min(130, 24 * len(advice))).adjusted(16, 0, -16, 0),
            "\n".join(advice),
            theme.KEY,
            theme.INK,
            MIDDLE,
        )
