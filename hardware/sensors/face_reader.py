"""Expression, age and gender in a picture, by the user's own ONNX models."""

from pathlib import Path
from typing import Annotated, Any, Literal

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from pydantic import Field

from config.errors import UserError
from config.files import Strict, read_toml

DESCRIPTION, SEARCH_PX = "face.toml", 320

Pixels = NDArray[np.uint8]


class _Classifier(Strict):
    """Its input is (pixel - mean) * scale, of the face with `margin` round it. An age's labels are years."""

    file: str
    labels: Annotated[list[str | float], Field(min_length=1)] | None = None
    mean: tuple[float, float, float] = (0, 0, 0)
    scale: float = 1
    order: Literal["rgb", "bgr"] = "rgb"
    margin: float = 0.2


class _Models(Strict):
    """A `file` is in the same folder, or on the hub as hf:OWNER/NAME/FILE. The `detector` is a CenterFace."""

    format: Literal[1] = 1
    detector: str
    expression: _Classifier | None = None
    age: _Classifier | None = None
    gender: _Classifier | None = None


class FaceReader:
    def __init__(self, folder: Path) -> None:
        if not (folder / DESCRIPTION).is_file():
            raise UserError(f"{folder} has no {DESCRIPTION}. The manual's page on studies says what it holds.")
        models = read_toml(folder / DESCRIPTION, _Models)
        wanted = {task: each for task in ("expression", "age", "gender") if (each := getattr(models, task))}
        self._detector = _session(_found(folder, models.detector), any_size=True)
        self._classifiers = {task: (each, _session(_found(folder, each.file))) for task, each in wanted.items()}

    def read(self, pixels: Pixels) -> dict[str, float]:
        """Of the largest face: each label's probability, and the expected age."""
        if not (face := self._find(pixels)):
            return {"face_found": 0}
        values = {"face_found": 1.0}
        for task, (described, session) in self._classifiers.items():
            shares = _classify(session, described, pixels, *face)
            labels = described.labels or range(len(shares))
            if len(labels) != len(shares):
                raise UserError(f"{DESCRIPTION}: {task} has {len(labels)} labels, and its model gives {len(shares)}.")
            if task == "age":
                values["age_years"] = float(shares @ np.array(labels, float))
            else:
                values |= {f"{task}_{label}": float(share) for label, share in zip(labels, shares, strict=True)}
        return values

    def _find(self, pixels: Pixels) -> tuple[float, float, float] | None:
        """Its centre, and its size."""
        height, width, _ = pixels.shape
        size = SEARCH_PX, 32 * max(1, round(SEARCH_PX * height / width / 32))
        (heat,), sizes, offsets, _ = (
            each[0]
            for each in self._detector.run(
                None, {self._detector.get_inputs()[0].name: cv2.dnn.blobFromImage(pixels, 1, size, swapRB=True)}
            )
        )
        if not (sure := heat > 0.5).any():
            return None
        row, column = np.unravel_index(
            np.where(sure & (heat == cv2.dilate(heat, np.ones((3, 3)))), sizes.sum(axis=0), -9).argmax(), heat.shape
        )
        across, down = 4 * width / size[0], 4 * height / size[1]
        x, y = (column + offsets[1, row, column] + 0.5) * across, (row + offsets[0, row, column] + 0.5) * down
        return float(x), float(y), float(np.sqrt(np.exp(sizes[:, row, column].sum()) * across * down))


def _found(folder: Path, name: str) -> Path:
    if not name.startswith("hf:"):
        return folder / name
    from huggingface_hub import hf_hub_download

    try:
        owner, model, file = name.removeprefix("hf:").split("/", 2)
        return Path(hf_hub_download(f"{owner}/{model}", file))
    except Exception as error:  # Whatever the network's trouble.
        raise UserError(
            f"{name} could not be downloaded ({type(error).__name__}). Put the file in {folder} instead."
        ) from None


def _session(path: Path, *, any_size: bool = False) -> Any:
    """CenterFace's file names one size of picture, though its layers take any."""
    import onnx

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    try:
        model = onnx.load(path)
        for number, port in enumerate([model.graph.input[0], *model.graph.output] if any_size else ()):
            for axis in (0, 2, 3):
                port.type.tensor_type.shape.dim[axis].dim_param = f"side {number} {axis}"
        return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    except Exception as error:  # The loaders raise whatever the bytes lead them to.
        raise UserError(f"{path} cannot be read as that ONNX model ({error!s:.80}).") from None


def _classify(
    session: Any, described: _Classifier, pixels: Pixels, x: float, y: float, size: float
) -> NDArray[np.float64]:
    (port, *_), side = session.get_inputs(), round(size * (1 + described.margin))
    _, channels, height, width = port.shape
    face = cv2.resize(cv2.getRectSubPix(pixels, (side, side), (x, y)), (width, height), interpolation=cv2.INTER_AREA)
    face = (
        cv2.cvtColor(face, cv2.COLOR_BGR2GRAY)[..., None]
        if channels == 1
        else face[..., :: -1 if described.order == "rgb" else 1]
    )
    batch = ((face - np.array(described.mean[:channels])) * described.scale).transpose(2, 0, 1)[None]
    scores = np.ravel(session.run(None, {port.name: batch.astype(np.float32)})[0]).astype(float)
    shares = scores if scores.min() >= 0 and abs(scores.sum() - 1) < 0.01 else np.exp(scores - scores.max())
    return np.asarray(shares / shares.sum())
