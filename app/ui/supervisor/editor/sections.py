"""The editor's sections, in the order of their buttons."""

from app.ui.supervisor.editor.arranging import ArrangingPage
from app.ui.supervisor.editor.page import EditorPage
from app.ui.supervisor.editor.parts import PartsPage
from app.ui.supervisor.editor.rules import RulesPage
from app.ui.supervisor.editor.steps import StepsPage
from app.ui.supervisor.editor.variants import VariantsPage

SECTIONS: dict[str, type[EditorPage]] = {
    "Steps": StepsPage,
    "Parts": PartsPage,
    "Rules": RulesPage,
    "Variants": VariantsPage,
    "Layout": ArrangingPage,
}
