"""A sensor's process: `python -m hardware.sensors.server KIND SETTINGS_JSON real|simulated|check`.

With `check` it only opens the device, measures nothing, and prints what is wrong, if anything is.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from queue import Empty, Full, Queue

from google.protobuf.empty_pb2 import Empty as Nothing

from config.errors import UserError
from hardware.sensors.contract import Sample, Sensor
from hardware.sensors.registry import AllSettings, make_sensor
from hardware.sensors.simulated import SimulatedSensor
from hardware.services import services_pb2 as messages
from hardware.services.serving import Service, serve_launcher

DESCRIPTION = messages.DESCRIPTOR.services_by_name["Sensor"]
BATCH_S, RETRY_S, BACKLOG = 0.1, 0.5, 100
STARTING = "It is starting."

News = tuple[str, bool, list[Sample]]


class SensorService:
    """Only `run` touches the device, so if that hangs, the batches cease and the watchdog notices."""

    def __init__(self, sensor: Sensor) -> None:
        self._sensor, self._problem = sensor, ""
        self._watchers: list[Queue[News]] = []

    def run(self) -> None:
        while True:
            while not self._watchers:
                time.sleep(BATCH_S / 2)
            try:
                self._publish(self._problem or STARTING, [], opening=True)
                with closing(self._sensor):
                    self._sensor.open()
                    self._pass_on()
            except UserError as error:
                self._publish(str(error), [], opening=True)
                time.sleep(RETRY_S)

    def Watch(self, _: Nothing) -> Iterator[messages.Batch]:
        self._watchers.append(queue := Queue[News](BACKLOG))
        try:
            while True:
                with suppress(Empty):
                    problem, opening, samples = queue.get(timeout=60)
                    now_s = time.monotonic()
                    aged = [
                        messages.Sample(channel=channel, value=value, age_s=now_s - time_s)
                        for time_s, channel, value in samples
                    ]
                    yield messages.Batch(problem=problem, opening=opening, samples=aged)
        finally:
            self._watchers.remove(queue)

    def Calibrate(self, nothing: Nothing) -> Nothing:
        self._sensor.calibrate()
        return nothing

    def Plug(self, wish: messages.Plugged) -> Nothing:
        if not isinstance(self._sensor, SimulatedSensor):
            raise UserError("This device is not a simulated one.")
        self._sensor.plugged = wish.plugged
        return Nothing()

    def _pass_on(self) -> None:
        while self._watchers:
            samples, until_s = list[Sample](), time.monotonic() + BATCH_S
            while time.monotonic() < until_s:
                samples += self._sensor.read()
            self._publish("", samples)

    def _publish(self, problem: str, samples: list[Sample], *, opening: bool = False) -> None:
        self._problem = problem
        for queue in list(self._watchers):
            with suppress(Full):
                queue.put_nowait((problem, opening, samples))


def sensor_service(sensor: Sensor) -> Service:
    servicer = SensorService(sensor)
    return Service(DESCRIPTION, servicer, servicer.run)


def main(kind: str, settings_json: str, mode: str) -> None:
    settings = AllSettings.model_validate_json(settings_json)
    if mode != "check":
        serve_launcher(sensor_service(make_sensor(kind, settings, simulated=mode == "simulated")))
        return
    try:
        with closing(make_sensor(kind, settings, simulated=False)) as sensor:
            sensor.open()
    except UserError as error:
        sys.stdout.buffer.write(f"\nproblem: {error}".encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
