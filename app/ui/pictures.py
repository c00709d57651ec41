"""Making pictures off the UI thread."""

import logging
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from app.ui.canvas import Picture
from app.ui.films import Director
from app.ui.storage import LARGEST_PAD_MM, bench_scale
from app.workshop import Workshop
from assets.studio import Studio
from assets.views import View
from config.errors import UserError
from config.folders import cache_folder
from config.product import Product, Side

Made = TypeVar("Made")

log = logging.getLogger(__name__)


class Pictures(QObject):
    """One product's pictures at one density. Those likely to be needed are rendered ahead, in idle time."""

    failed = Signal(str)
    _made = Signal(object)

    def __init__(self, parent: QObject, product: Product, folder: Path | None, px_per_mm: float) -> None:
        super().__init__(parent)
        self.px_per_mm, self._workshop = px_per_mm, Workshop()
        self._studio = Studio(product, folder, cache_folder() / "pictures", self._workshop.run)
        self.folder, self.bench_scale = folder, bench_scale(product)
        self.director = Director(self._studio, px_per_mm)
        self._latest: dict[Hashable, object] = {}
        self._closed = self.complete = False
        self._now, self._ahead = ThreadPoolExecutor(1, "pictures"), ThreadPoolExecutor(1, "pictures-ahead")
        self._made.connect(self._deliver)

    @property
    def busy(self) -> bool:
        """Whether something that was asked for is still to come."""
        return bool(self._latest)

    def ask(self, owner: QObject, make: Callable[[], Iterable[Made]], then: Callable[[Made], object]) -> None:
        """Call `then` on the UI thread with each result, unless `owner` has gone or has asked again."""
        ticket = self._latest[owner] = object()

        def work() -> None:
            if self._latest.get(owner) is ticket:
                for made in make():
                    self._made.emit((owner, ticket, partial(then, made)))
                    if self._latest.get(owner) is not ticket:
                        break

        self._now.submit(self._guarded, work)
        self._now.submit(self._made.emit, (owner, ticket, None))

    def piece(self, part: str) -> Picture:
        """From above, and at true size if it fits the table, like `workpiece`. Both are for the `make` of `ask`."""
        size = self._studio.product.parts[part].size_mm
        return Picture(
            self._studio.piece(part, View(self.px_per_mm * min(1, LARGEST_PAD_MM / max(size[:2])))), self.px_per_mm
        )

    def workpiece(self, contents: dict[str, str], side: Side) -> Picture:
        view = View(self.px_per_mm * self.bench_scale).showing(side)
        return Picture(self._studio.workpiece(contents, view), self.px_per_mm)

    def render_ahead(self) -> None:
        """Start once all that has been asked for so far is done."""
        self._now.submit(self._ahead.submit, self._render_ahead)

    def close(self) -> None:
        self._closed = True
        self._latest.clear()
        self._workshop.close()
        self._now.shutdown(cancel_futures=True)
        self._ahead.shutdown(cancel_futures=True)

    def _render_ahead(self) -> None:
        for job in self._likely():
            if not self._closed:
                self._guarded(job)
        self._workshop.rest()
        self.complete = True

    def _likely(self) -> Iterator[Callable[[], object]]:
        slots = self._studio.product.slots
        for side in Side:
            yield partial(self.director.still, slots, side)
            yield partial(self.workpiece, slots, side)
        for view in self.director.turn_views():
            yield partial(self._studio.prepare, slots, view)

    def _guarded(self, work: Callable[[], object]) -> None:
        try:
            work()
        except CancelledError:
            pass
        except UserError as error:
            self.failed.emit(str(error))
        except Exception:
            log.exception("A picture could not be made.")

    def _deliver(self, delivery: tuple[QObject, object, Callable[[], Any] | None]) -> None:
        owner, ticket, then = delivery
        if self._latest.get(owner) is not ticket:
            return
        if then is None:
            del self._latest[owner]
        elif isValid(owner):
            then()
