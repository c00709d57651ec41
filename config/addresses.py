"""Servers' URLs. A password is taken out of one before it is stored or shown."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

POSTGRESQL, MQTT = ("postgresql", "postgres"), ("mqtt", "mqtts")


def is_this_pc(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def split_password(url: str, schemes: Collection[str]) -> tuple[str, str | None]:
    """The URL without it, and it. Raises ValueError, which never repeats the URL."""
    example = f"{next(iter(schemes))}://user@server/name"
    try:
        parts = urlsplit(url.strip())
        parts.port  # noqa: B018
    except ValueError:
        parts = urlsplit("")
    scheme = parts.scheme.partition("+")[0]
    if scheme not in schemes or "@" in parts.path + parts.query.partition("=")[0] or parts.fragment:
        raise ValueError(f"write it like {example}. In a password, write / as %2F, ? as %3F and # as %23.")
    options, host = dict(parse_qsl(parts.query)), parts.netloc.rpartition("@")[2]
    if "sslpassword" in options or set(parts.path) & set("+" * (scheme in MQTT)):
        raise ValueError("it may hold no sslpassword, and a broker's prefix no +.")
    password = options.pop("password", None) or (parts.password and unquote(parts.password))
    query = "?" * bool(options) + urlencode(options, safe="/", quote_via=quote)
    return f"{scheme}://{f'{parts.username}@' if parts.username else ''}{host}{parts.path}{query}", password or None


def without_password(url: str, schemes: Collection[str]) -> str:
    plain, password = split_password(url, schemes)
    if password:
        raise ValueError("a password does not belong in this file. Give it in the panel, or to tablecoach sync.")
    return plain
