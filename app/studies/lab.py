"""The part of a station that runs studies."""

from functools import cached_property

from app.devices import Devices
from app.records.database import Database
from app.studies.sitting import Sitting
from app.studies.store import FILE_NAME, Studies, Study


class Lab:
    """A table that has never had a study has no file for them."""

    def __init__(self, records: Database, devices: Devices) -> None:
        self._records, self._devices = records, devices
        self.sitting: Sitting | None = None

    @cached_property
    def studies(self) -> Studies:
        return Studies(self._records)

    @property
    def has_studies(self) -> bool:
        return (self._records.folder / FILE_NAME).exists()

    def running_study(self) -> Study | None:
        return self.studies.running() if self.has_studies else None

    def is_participant(self, person_id: str) -> bool:
        return self.has_studies and self.studies.knows(person_id)

    def admit(self, study: Study) -> Sitting:
        """Someone has just consented to take part."""
        self.end_sitting()
        self.sitting = Sitting(self.studies, study, self._devices)
        return self.sitting

    def end_sitting(self) -> None:
        if self.sitting:
            self.sitting.close()
        self.sitting = None

    def close(self) -> None:
        self.end_sitting()
        if "studies" in vars(self):
            self.studies.close()
