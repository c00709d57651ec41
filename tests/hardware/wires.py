"""Stand-ins for devices, which speak their real bytes over a pseudo-terminal or loopback."""

import json
import os
import random
import select
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def until(condition, most_s=15):
    deadline = time.monotonic() + most_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Wire:
    """A pseudo-terminal at `path`, with a device at its far end. What that sends comes late and in pieces."""

    def __init__(self, path, device):
        self.path, self.device, self.noisy, self.heard = path, device, False, b""
        self.plug()

    def plug(self):
        import tty

        self._far, self._near = os.openpty()
        tty.setraw(self._near)
        os.set_blocking(self._far, False)
        self.path.symlink_to(os.ttyname(self._near))
        self._gone, self._thread = threading.Event(), threading.Thread(target=self._carry)
        self._thread.start()

    def unplug(self):
        if not self._gone.is_set():
            self._gone.set()
            self._thread.join()
            self.path.unlink()
            os.close(self._far)
            os.close(self._near)

    def _carry(self):
        rng, waiting = random.Random(0), b""
        while not self._gone.is_set():
            if select.select([self._far], [], [], 0)[0]:
                self.heard += (data := os.read(self._far, 999))
                self.device.write(data)
            news = self.device.read(999)
            waiting += rng.randbytes(3) * bool(self.noisy and news and rng.random() < 0.2) + news
            cut = max(0, len(waiting) - rng.randrange(4)) if news else len(waiting)
            with suppress(BlockingIOError):
                os.write(self._far, waiting[:cut])
            waiting = waiting[cut:]


class ShimmerUnit:
    """It starts just before its clock wraps. Every packet says range 1 and 2000, which is 6.73 µS."""

    def __init__(self, model=3):
        self._model, self._out, self._ticks, self.streaming = model, b"", (1 << 24) - 6400, False
        self._heard = b""

    def write(self, data):
        self._heard += data
        while self._heard and len(self._heard) >= (length := {8: 4, 0x21: 2, 5: 3}.get(self._heard[0], 1)):
            command, self._heard = self._heard[0], self._heard[length:]
            inquiry = b"\x02\x80\x02" + bytes(7 if self._model == 10 else 4) + b"\x01\x01\x1c"
            self._out += b"\xff" + {0x3F: bytes([0x25, self._model]), 1: inquiry}.get(command, b"")
            self.streaming, self._sent_s = {7: True, 0x20: False}.get(command, self.streaming), time.monotonic()

    def read(self, _):
        time.sleep(0.01)
        while self.streaming and self._sent_s + 1 / 51.2 < time.monotonic():
            self._sent_s, self._ticks = self._sent_s + 1 / 51.2, (self._ticks + 640) % (1 << 24)
            self._out += b"\x00" + self._ticks.to_bytes(3, "little") + b"\xd0\x47"
        out, self._out = self._out, b""
        return out


class GlassesUnit:
    """It sends only while it is asked again and again. Among its samples are blinks and rubbish."""

    def __init__(self):
        self.plugged, self.requests, unit = True, [], self

        class Api(BaseHTTPRequestHandler):
            def do_GET(self):
                self.rfile.read(int(self.headers.get("Content-Length", 0)))
                unit.requests.append(self.path)
                if unit.plugged:
                    self.send_response(200)
                    self.end_headers()
                    answer = {"sys_status": "ok", "pr_id": "p", "pa_id": "a", "ca_id": "c", "ca_state": "calibrated"}
                    self.wfile.write(json.dumps(answer).encode())

            def do_POST(self):
                self.do_GET()

            def log_message(self, *_):
                pass

        self._http, self._udp = ThreadingHTTPServer(("127.0.0.1", 0), Api), socket.socket(type=socket.SOCK_DGRAM)
        self._udp.bind(("127.0.0.1", 0))
        self._udp.settimeout(0.02)
        self.settings = {
            "address": "127.0.0.1",
            "http_port": self._http.server_port,
            "udp_port": self._udp.getsockname()[1],
        }
        self._closed = False
        self._threads = [
            threading.Thread(target=self._http.serve_forever, args=[0.05]),
            threading.Thread(target=self._send),
        ]
        for thread in self._threads:
            thread.start()

    def plug(self):
        self.plugged = True

    def unplug(self):
        self.plugged = False

    def close(self):
        self._closed = True
        self._http.shutdown()
        for thread in self._threads:
            thread.join()
        self._http.server_close()
        self._udp.close()

    def _send(self):
        asked_s = 0
        while not self._closed:
            with suppress(TimeoutError):
                wish, listener = self._udp.recvfrom(999)
                asked_s = time.monotonic() * (json.loads(wish)["op"] == "start")
            if self.plugged and time.monotonic() - asked_s < 2:
                valid = {"ts": int(1e6 * (time.monotonic() + 5000)), "s": 0}
                samples = [
                    {"gp": [0.4, 0.6]},
                    {"pd": 3.5, "eye": "left"},
                    {"pd": 0, "eye": "left", "s": 1},
                    {"pd": "x"},
                ]
                for datagram in [*(json.dumps(valid | each).encode() for each in samples), b'{"ts": 1', b"\xff"]:
                    self._udp.sendto(datagram, listener)
