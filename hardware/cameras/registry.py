"""Every camera driver by its name."""

from collections.abc import Callable

from config.camera import CameraChoice, Driver
from hardware.cameras import webcam, zed
from hardware.cameras.contract import Camera
from hardware.cameras.recording import Recording
from hardware.cameras.simulated import SimulatedCamera

DRIVERS: dict[Driver, Callable[[CameraChoice], Camera]] = {
    "zed": zed.Zed,
    "webcam": webcam.Webcam,
    "recording": Recording,
    "simulated": lambda _: SimulatedCamera(),
}


def attached_cameras() -> list[CameraChoice]:
    return zed.attached() + webcam.attached()


if __name__ == "__main__":
    # The vendors' libraries can hang or exit, so the window has a process of its own do the listing.
    for camera in attached_cameras():
        print(camera.model_dump_json())
