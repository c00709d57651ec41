"""Photos and videos."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from config.errors import UserError

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURES, VIDEOS = (".jpg", ".jpeg", ".png", ".bmp", ".webp"), (".mp4", ".mov", ".avi", ".mkv", ".webm")
LARGEST_PX = 1800


def open_picture(path: Path) -> "Image":
    """RGB, the right way up, and no larger than the table needs."""
    from PIL import Image, ImageOps

    try:
        with Image.open(path) as picture:
            picture.thumbnail((LARGEST_PX, LARGEST_PX))
            upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise UserError(f"{path} cannot be read as a picture ({error}). Save it again as JPEG or PNG.") from None
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")


def frames(path: Path, size: tuple[int, int]) -> Iterator[tuple[NDArray[np.uint8], float]]:
    """RGB frames that fit the size, each with how long it lasts. A photo is one frame that lasts for ever."""
    if path.suffix.lower() not in VIDEOS:
        from PIL import ImageOps

        yield np.asarray(ImageOps.contain(open_picture(path), size)), float("inf")
        return
    import cv2

    video = cv2.VideoCapture(str(path))
    try:
        rate, (found, pixels) = video.get(cv2.CAP_PROP_FPS), video.read()
        if not found:
            raise UserError(f"{path} cannot be read as a video. Save it again as MP4.")
        scale = min(size[0] / pixels.shape[1], size[1] / pixels.shape[0])
        while found:
            yield (
                cv2.cvtColor(cv2.resize(pixels, None, fx=scale, fy=scale), cv2.COLOR_BGR2RGB),
                1 / (rate if rate >= 1 else 25),
            )
            found, pixels = video.read()
    finally:
        video.release()
