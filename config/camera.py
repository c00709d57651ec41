"""Which camera has been chosen, and what calibration found. Both are kept in the data folder's `camera`."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from config.files import Strict, read_toml, write_toml
from config.product import Product

# x, y, width and height, in millimetres on the table.
Area = tuple[float, float, float, float]
DepthMode = Literal["NONE", "PERFORMANCE", "QUALITY", "ULTRA", "NEURAL_LIGHT", "NEURAL"]


class CameraChoice(Strict):
    """`device` is a ZED's serial number or SVO file, a webcam's identity, or a video file or folder of pictures."""

    format: Literal[1] = 1
    driver: str
    device: str = ""
    name: str = ""
    depth: Annotated[DepthMode, BeforeValidator(lambda mode: str(mode).upper())] = "ULTRA"
    weights: Path | None = None

    @property
    def is_live(self) -> bool:
        """Whether it shows what really is on the table."""
        return self.device.isdecimal() if self.driver == "zed" else self.driver not in ("recording", "simulated")


class Calibration(Strict):
    """`to_pixels` takes the table's millimetres to the camera's picture. 1 / depth is `plane` times (x, y, 1)."""

    format: Literal[1] = 1
    size: tuple[int, int]
    to_pixels: Annotated[tuple[float, ...], Field(min_length=9, max_length=9)]
    plane: tuple[float, float, float] | None = None
    grey: Annotated[int, Field(ge=0, le=255)] = 128
    exposure: dict[str, int] = Field(default_factory=dict)


class Store(Strict):
    area: Area
    pads: tuple[Area, ...]


class TableMap(Strict):
    """Where things lie on the table. `stores` has the parts whose every piece has a pad of its own."""

    size_mm: tuple[float, float]
    work_area: Area
    stores: dict[str, Store]


TableMapper = Callable[[Product], TableMap]


class CameraFolder:
    def __init__(self, data: Path) -> None:
        self.path = data / "camera"
        self.choice_path, self.calibration_path = self.path / "choice.toml", self.path / "calibration.toml"

    @property
    def choice(self) -> CameraChoice | None:
        return read_toml(self.choice_path, CameraChoice) if self.choice_path.exists() else None

    def choose(self, choice: CameraChoice | None) -> None:
        """Another camera sees the table from elsewhere, so it has to be calibrated anew."""
        self.calibration_path.unlink(missing_ok=True)
        if choice:
            write_toml(self.choice_path, choice)
        else:
            self.choice_path.unlink(missing_ok=True)

    @property
    def calibration(self) -> Calibration | None:
        return read_toml(self.calibration_path, Calibration) if self.calibration_path.exists() else None

    def keep(self, calibration: Calibration) -> None:
        write_toml(self.calibration_path, calibration)

    def teach_in(self, product: Product) -> Path:
        """Rewording a product keeps its teach-in. Changing what the camera would see does not."""
        slots = [
            (step.id, step.part, step.side.value, step.at_mm)
            for step in product.steps
            if step.part and not step.by_hand
        ]
        sizes = sorted((name, product.parts[name].size_mm) for name in set(product.slots.values()))
        looks = json.dumps([product.base.size_mm, sorted(slots), sizes])
        return self.path / "taught" / f"{hashlib.sha256(f'{product.id} {looks}'.encode()).hexdigest()[:24]}.zip"
