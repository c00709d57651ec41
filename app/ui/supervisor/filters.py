"""Which product, people and time the pages are about."""

from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any

from app.records.people import Group, Person, find_names
from app.supervision.insight import Scope, midnight
from app.ui.supervisor.dialogs import Choice, Prompt
from app.ui.supervisor.page import Tool
from config.errors import UserError

if TYPE_CHECKING:
    from app.ui.supervisor.desk import Desk

EVERYONE, ONE_PERSON, ALWAYS, DAY = "Everyone", "One person…", "All time", "One day…"
GROUPS = {"Trainees": Group.TRAINEE, "Experienced": Group.EXPERIENCED}
PERIODS = {"Today": 1, "Last 7 days": 7, "Last 30 days": 30, "Last 12 months": 365}


class Filters:
    """They hold for every page, until the panel is locked."""

    def __init__(self, desk: "Desk") -> None:
        self._desk = desk
        self.scope: Scope = Scope(desk.station.product.id)
        self.who, self.when = EVERYONE, ALWAYS

    @property
    def narrowed(self) -> bool:
        return (self.who, self.when) != (EVERYONE, ALWAYS)

    def admits(self, person: Person) -> bool:
        return self.scope.person_id in (None, person.id) and self.scope.group in (None, person.group)

    def tools(self) -> list[Tool]:
        desk = self._desk
        product = Tool(desk.product_name(self.scope.product), self._ask_product, "down")
        periods = {name: name for name in (ALWAYS, *PERIODS, DAY)}
        return [
            product,
            self.who_tool(),
            Tool(
                self.when,
                lambda: Choice(desk, "Which builds?", periods, self._choose_period, current=[self.when]),
                "down",
            ),
        ]

    def who_tool(self) -> Tool:
        options = {name: name for name in (EVERYONE, *GROUPS, ONE_PERSON)}
        return Tool(
            self.who, lambda: Choice(self._desk, "Whose?", options, self._choose_who, current=[self.who]), "down"
        )

    def only(self, person_id: str, name: str) -> None:
        self.scope, self.who = replace(self.scope, person_id=person_id, group=None), name

    def clear(self) -> None:
        self.scope, self.who, self.when = Scope(self.scope.product), EVERYONE, ALWAYS

    def _ask_product(self) -> None:
        desk = self._desk
        ids = dict.fromkeys([*desk.products, *desk.station.log.products()])
        options = {each: desk.product_name(each) for each in ids}
        Choice(desk, "Which product?", options, lambda each: self._set(product=each), current=[self.scope.product])

    def _choose_who(self, who: str) -> None:
        if who == ONE_PERSON:
            Prompt(
                self._desk, "Who?", self._choose_person, suggest=partial(find_names, self._desk.station.people.names())
            )
        else:
            self.who = who
            self._set(person_id=None, group=GROUPS.get(who))

    def _choose_person(self, typed: str) -> None:
        visit = self._desk.find_person(typed)
        self.only(visit.person_id, visit.name or "")
        self._set()

    def _choose_period(self, when: str) -> None:
        if when == DAY:
            Prompt(
                self._desk,
                "Which day?",
                self._choose_day,
                note=f"Year, month and day, like {date.today():%Y%m%d}.",
                digits=True,
            )
        else:
            self.when = when
            self._set(
                since=midnight(date.today() - timedelta(PERIODS[when] - 1)) if when in PERIODS else None, until=None
            )

    def _choose_day(self, typed: str) -> None:
        try:
            day = date.fromisoformat(typed)
            since, until = midnight(day), midnight(day + timedelta(1))
        except (ValueError, OverflowError, OSError):
            raise UserError(f"That is no date. Today is {date.today():%Y%m%d}.") from None
        self.when = day.isoformat()
        self._set(since=since, until=until)

    def _set(self, **changes: Any) -> None:
        self.scope = replace(self.scope, **changes)
        self._desk.refresh()
