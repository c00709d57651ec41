"""One participant's time at the table, from their consent until they leave."""

import logging
import time
from collections import defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from typing import Any

from app.devices import Devices
from app.studies.store import Studies, Study
from app.training.session import Session
from config.errors import UserError
from hardware.sensors.contract import Sample
from hardware.sensors.registry import FOR_STUDIES

WRITE_S, RECENT = 1.0, 1500
# Guesses about the person are only ever offered to them, and are not stored.
GUESSES = "age_years", "gender_"

LAW = (
    "EU law (the AI Act, Article 5) bans inferring emotions at work and in education, and consent does not lift that "
    "ban. Skin, gaze and face sensors are for scientific research alone. "
    "A table uses them only inside a study, after each participant’s consent. "
    "They never bear on help, mastery or a qualification."
)

log = logging.getLogger(__name__)


def consent_text(study: Study) -> str:
    measured = "; ".join(
        [
            "the steps and times of your builds",
            "the answers that you choose to give",
            *(FOR_STUDIES[kind].consent for kind in study.sensors),
        ]
    )
    return (
        f"This is scientific research. It records, under a code instead of your name: {measured}. "
        "A camera may guess your height, age or gender; a guess is kept only if you confirm it.\n\n"
        "Taking part is voluntary, and has no effect on your work, training or qualification. You can withdraw at any "
        f"time, here or by giving your code to {study.contact}. "
        "All this is then erased; the table’s backups may keep your steps and times, "
        "with nothing that links them to you."
    )


class Sitting:
    """Making one records the consent, and only then starts the sensors."""

    def __init__(self, studies: Studies, study: Study, devices: Devices) -> None:
        self._studies, self.study, self._devices = studies, study, devices
        self.participant = studies.enrol(study, consent_text(study))
        self.answers: dict[str, Any] = {}
        self.recent: defaultdict[str, deque[Sample]] = defaultdict(lambda: deque(maxlen=RECENT))
        self._waiting: list[tuple[str, float, str, float]] = []
        self._writer, self._written_s = ThreadPoolExecutor(1, "samples"), time.monotonic()
        devices.begin_study(study.sensors)

    @property
    def sensors(self) -> list[str]:
        """Those that are running."""
        return [kind for kind in self.study.sensors if kind in self._devices.sensors]

    def answer(self, question: str, value: object) -> None:
        self.answers[question] = value
        self._studies.answer(self.participant.code, self.answers)

    def guess(self, question: str) -> object:
        """The face service's, for the person to confirm."""
        channel = {"age": "age_years", "gender": "gender_female"}.get(question, "")
        if not (values := [sample.value for sample in self.recent.get(channel, ())]):
            return None
        return round(median(values)) if question == "age" else "female" if median(values) > 0.5 else "male"

    def collect(self, session: Session | None) -> None:
        """Call it often. Samples are stored only while the session's build is running."""
        for kind in self.sensors:
            for sample in self._devices.sensors[kind].take():
                self.recent[sample.channel].append(sample)
                if session and (moment := session.moment_of(sample.time_s)) and not sample.channel.startswith(GUESSES):
                    self._waiting.append((*moment, sample.channel, sample.value))
        if time.monotonic() - self._written_s > WRITE_S:
            self._write()

    def close(self) -> None:
        self._devices.end_study()
        self._write()
        self._writer.shutdown()

    def _write(self) -> None:
        def keep(rows: list[tuple[str, float, str, float]]) -> None:
            try:
                self._studies.keep_samples(self.participant.code, rows)
            except UserError as error:
                log.error("%d samples could not be stored: %s", len(rows), error)

        waiting, self._waiting, self._written_s = self._waiting, [], time.monotonic()
        if waiting:
            self._writer.submit(keep, waiting)
