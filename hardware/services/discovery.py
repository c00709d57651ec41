"""Announcing a service by mDNS, and looking for such announcements. Neither happens unless someone asks."""

import socket
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

import ifaddr
from zeroconf import ServiceBrowser, ServiceInfo, Zeroconf

from config.addresses import is_this_pc

TYPE = "_tablecoach._tcp.local."


class Announcement(NamedTuple):
    kind: str
    pc: str
    address: str


@contextmanager
def announcing(kind: str, host: str, port: int) -> Iterator[None]:
    own = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str))
    addresses = [each for each in own if not is_this_pc(each)] if host == "0.0.0.0" else [socket.gethostbyname(host)]
    pc = socket.gethostname().split(".")[0][:30]
    info = ServiceInfo(
        TYPE, f"{kind} on {pc} {port}.{TYPE}", port, properties={"kind": kind, "pc": pc}, parsed_addresses=addresses
    )
    with closing(Zeroconf()) as zeroconf:
        zeroconf.register_service(info)
        yield


def look_around(for_s: float = 3) -> list[Announcement]:
    """Anyone can announce anything, so this only saves typing an address."""
    names = set()
    with closing(Zeroconf()) as zeroconf:
        browser = ServiceBrowser(zeroconf, TYPE, [lambda name, **_: names.add(name)])
        time.sleep(for_s)
        browser.cancel()
        found = [
            info
            for name in list(names)
            if (info := zeroconf.get_service_info(TYPE, name, 1000)) and info.parsed_addresses()
        ]
    return sorted(
        Announcement(
            each.decoded_properties.get("kind") or "",
            each.decoded_properties.get("pc") or "",
            f"{each.parsed_addresses()[0]}:{each.port}",
        )
        for each in found
    )
