"""Who needs me now?"""

from datetime import date
from functools import partial

from app.supervision.skills import Skill, in_need
from app.ui import layout, theme
from app.ui.canvas import Canvas
from app.ui.listing import Cell, Listing
from app.ui.plots import Columns
from app.ui.supervisor import areas
from app.ui.supervisor.page import DeskPage, stage_cell
from app.ui.supervisor.pages.person import PersonPage
from assets.words import capital, counted

LIST, SIDE = areas.CONTENT.adjusted(0, 0, -296, 0), areas.CONTENT.adjusted(636, 0, 0, 0)
DAYS = 14


class TodayPage(DeskPage[tuple[list[Skill], dict[date, int]]]):
    title = "Who needs you now?"
    figures: tuple[tuple[str, int], ...] = ()

    def load(self) -> tuple[list[Skill], dict[date, int]]:
        skills = [skill for skill in self.matrix().skills.values() if self.desk.filters.admits(skill.person)]
        return skills, self.insight().builds_by_day(date.today(), DAYS)

    def present(self, data: tuple[list[Skill], dict[date, int]]) -> None:
        (skills, by_day), desk = data, self.desk
        self.offer(desk.filters.tools()[:2])
        self.headline = "The panel takes the whole table, so slide the parts aside."
        if not (skills or any(by_day.values())):
            self.show_empty(
                "Nobody has trained yet. Add people under People, or let them enter their names at the table."
            )
            return
        needy = in_need(skills)
        people = len({skill.person.id for skill in needy})
        self.headline = (
            f"{counted(people, 'person', 'people')}, in any product. The most urgent come first."
            if needy
            else "Nobody."
        )
        if problem := desk.door.window.chore_problem:
            self.headline = problem
        if needy:
            Listing(
                self,
                LIST,
                [("Name", 3), ("Product", 2), ("Why", 4)],
                needy,
                _cells,
                self._open,
                place=desk.place("today"),
            )
        else:
            self.card(LIST, "Nobody is stuck, waiting for a sign-off, or due for a refresher.")
        its = [skill.qualification.holds for skill in skills if skill.product.id == self.scope.product]
        self.figures = ("Builds today", by_day[max(by_day)]), ("Qualified", sum(its)), ("Not yet", len(its) - sum(its))
        self.card(layout.band(SIDE, 0, 86), desk.product_name(self.scope.product))
        chart = self.card(SIDE.adjusted(0, 94, 0, 0), f"Builds on each of the last {DAYS} days")
        Columns(self, chart, [str(day.day) for day in by_day], list(by_day.values()))

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        for (name, figure), cell in zip(self.figures, layout.split(SIDE.adjusted(10, 0, -6, 0), 3), strict=False):
            canvas.text(layout.band(cell, 30, 30), f"{figure:,}", theme.DISPLAY)
            canvas.text(layout.band(cell, 61, 14), name, theme.SMALL, theme.MUTED)

    def _open(self, skill: Skill) -> None:
        self.desk.go_to(partial(PersonPage, person_id=skill.person.id))


def _cells(skill: Skill) -> list[Cell | str]:
    return [skill.person.name, capital(skill.product.name), stage_cell(skill.stage, skill.detail)]
