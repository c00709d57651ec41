"""How the person likes the table. Each change shows at once, also in the middle of a build."""

from collections.abc import Callable
from functools import partial

from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import Canvas
from app.ui.pages.page import Page
from app.ui.panel import Panel
from assets.words import tr
from config.preferences import Language, Preferences

LANGUAGES: dict[Language, str] = {"en": "English", "ro": "Română", "de": "Deutsch"}
OUTPUTS = {"both": "Voice and pictures", "pictures": "Pictures only", "voice": "Voice only"}
SWITCHES = (
    {"left_handed": "Left-handed", "seated": "Seated", "timing": "Time my builds"},
    {"high_contrast": "High contrast", "reduced_motion": "Less motion"},
)
ROW_MM, TOP_MM = 44, 66


class PreferencesPage(Page):
    lasting = signed_in = True

    def __init__(
        self,
        parent: Panel,
        preferences: Preferences,
        *,
        change: Callable[[Preferences], None],
        back: Callable[[], None],
        set_height: Callable[[], None] | None,
    ) -> None:
        super().__init__(parent)
        rows: list[list[tuple[str, str, object, bool]]] = [
            [(name, "language", code, preferences.language == code) for code, name in LANGUAGES.items()],
            [(tr(name), "output", code, preferences.output == code) for code, name in OUTPUTS.items()],
        ]
        for switches in SWITCHES:
            now = {field: bool(getattr(preferences, field)) for field in switches}
            rows.append([(tr(name), field, not now[field], now[field]) for field, name in switches.items()])
        for number, row in enumerate(rows):
            cells = layout.split(layout.band(layout.SHEET, TOP_MM + number * (ROW_MM + theme.GAP), ROW_MM), len(row))
            for (label, field, value, on), cell in zip(row, cells, strict=True):
                action = partial(change, preferences.model_copy(update={field: value}))
                TouchButton(self, cell, label, action, icon="check" * on, primary=on)
        if set_height:
            TouchButton(
                self,
                layout.flanks(preferences)[0][2],
                tr("Table height"),
                set_height,
                icon="up",
                style=theme.SMALL_BOLD,
            )
        TouchButton(self, layout.flanks(preferences)[1][2], tr("Done"), back, icon="check", primary=True)

    def draw(self, canvas: Canvas) -> None:
        canvas.text(layout.band(layout.SHEET, 6, 24), tr("Your table"), theme.TITLE)
        canvas.text(
            layout.band(layout.SHEET, 30, 16), tr("The translations are machine-made."), theme.BODY, theme.MUTED
        )
