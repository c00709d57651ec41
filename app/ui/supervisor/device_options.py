"""Each optional device's settings, as a supervisor sees them."""

from app.ui.supervisor.options import Choices, Option
from hardware.serial_ports import attached_ports


def _ports(_: object) -> Choices:
    return {None: "None"} | attached_ports()


def _webcams(_: object) -> Choices:
    from hardware.cameras.registry import attached_cameras

    return {None: "None"} | {each.device: each.name for each in attached_cameras() if each.driver == "webcam"}


DEVICE_OPTIONS = {
    "height": (
        Option(
            "height.controller",
            "Controller",
            "The make on the box under the table.",
            {"jiecang": "Jiecang", "loctek": "Loctek"},
        ),
        Option("height.port", "Serial port", "Of the adapter that is plugged into the controller.", _ports, slow=True),
        Option("height.lowest_mm", "Lowest, in mm", "Of the glass. Leave room for knees, chairs and cables.", "number"),
        Option(
            "height.highest_mm", "Highest, in mm", "Of the glass. Leave room for the camera and its cables.", "number"
        ),
        Option(
            "height.offset_mm",
            "Offset, in mm",
            "How far the glass is above the height that the table’s display shows.",
            "number",
        ),
    ),
    "kinect": (
        Option(
            "kinect.height_mm",
            "Its height, in mm",
            "Above the floor, on a stand that does not move with the table.",
            "number",
        ),
        Option("kinect.library", "Sensor SDK", "The path of k4a.dll, if it is not in the usual place.", "text"),
        Option(
            "kinect.tracker_library",
            "Body Tracking SDK",
            "The path of k4abt.dll, if it is not in the usual place.",
            "text",
        ),
    ),
    "gsr": (Option("gsr.port", "Serial port", "Pair the Shimmer by Bluetooth first.", _ports, slow=True),),
    "gaze": (
        Option(
            "gaze.address", "Address", "The recording unit’s IPv4 address. The table never searches for it.", "text"
        ),
        Option("gaze.udp_port", "Port for live data", "Change it only behind a router.", "number"),
        Option("gaze.http_port", "Port for commands", "Change it only behind a router.", "number"),
    ),
    "face": (
        Option("face.camera", "Front camera", "The one that looks at the participant.", _webcams, slow=True),
        Option(
            "face.models",
            "Folder of models",
            "It holds face.toml, which the manual’s page on studies describes.",
            "folder",
        ),
    ),
}
