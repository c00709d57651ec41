"""Every camera driver by its name. Each is imported only where it runs."""

from pkgutil import resolve_name

from config.camera import CameraChoice
from hardware.cameras.contract import Camera

DRIVERS = {
    "zed": "hardware.cameras.zed:Zed",
    "webcam": "hardware.cameras.webcam:Webcam",
    "recording": "hardware.cameras.recording:Recording",
    "simulated": "hardware.cameras.simulated:SimulatedCamera",
}


def make_camera(choice: CameraChoice) -> Camera:
    camera: Camera = resolve_name(DRIVERS[choice.driver])(choice)
    return camera


if __name__ == "__main__":
    # The vendors' libraries can hang or exit, so the window has a process of its own do the listing.
    for driver in map(resolve_name, DRIVERS.values()):
        for each in driver.attached():
            print(each.model_dump_json())
