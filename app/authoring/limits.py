"""What an import will take."""

from enum import StrEnum
from pathlib import Path

from config.errors import UserError

MOST_TRIANGLES, LARGEST_MB = 5_000_000, 500
CAD, LISTS, BUNDLE = (
    (".glb", ".gltf", ".step", ".stp", ".stl", ".obj"),
    (".csv", ".txt", ".xlsx", ".xls", ".ods"),
    ".tablecoach",
)


class Units(StrEnum):
    MILLIMETRES = "mm"
    CENTIMETRES = "cm"
    METRES = "m"
    INCHES = "in"


UNITS = {Units.MILLIMETRES: 1.0, Units.CENTIMETRES: 10.0, Units.METRES: 1000.0, Units.INCHES: 25.4}


class UnitsUnclear(UserError):
    """`size` is the assembly's longest side, in the file's own units."""

    def __init__(self, path: Path, size: float, scale: float | None = None) -> None:
        super().__init__(path, size, scale)
        self.path, self.size, self._scale = path, size, scale

    def __str__(self) -> str:
        cause = f"does not say its units, and is {self.size:.3g} of them long"
        if self._scale:
            cause = f"would be {self.size * self._scale:,.6g} mm long, which no product for a table is"
        return f"{self.path} {cause}. Say which it uses: --units mm, cm, m or in."


def require_small(path: Path, most_mb: int = LARGEST_MB) -> None:
    files = [each for each in path.iterdir() if each.suffix.lower() in CAD] if path.is_dir() else [path]
    if (size_mb := sum(each.stat().st_size for each in files) / 1e6) > most_mb:
        raise UserError(f"{path} has {size_mb:,.0f} MB, and the limit is {most_mb}. Export it coarser, or in parts.")
