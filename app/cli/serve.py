"""`tablecoach serve`: a device or the predictor as a gRPC service."""

import os
import secrets
import signal
import sys
from contextlib import ExitStack, suppress
from typing import Annotated

import typer

from app.cli.common import DataOption, JsonOption, answer
from config.errors import UserError, one_of

# Easy to type on the table, and 100 bits.
LETTERS, LENGTH, SHORTEST = "abcdefghijkmnpqrstuvwxyz23456789", 20, 12


def serve(
    kind: Annotated[str, typer.Argument(help="camera, speech, predictor, or a sensor, such as gsr.")],
    host: Annotated[str, typer.Option(help="Any address but this PC's own loopback brings TLS with it.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 takes any that is free.")] = 50_051,
    tls: Annotated[bool, typer.Option("--tls", help="Use TLS on loopback too.")] = False,
    announce: Annotated[bool, typer.Option("--announce", help="Let tables find it by mDNS.")] = False,
    simulated: Annotated[bool, typer.Option("--simulated", help="Serve the device's simulator.")] = False,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Serve until stopped. Every call needs the secret: TABLECOACH_SECRET, or else the one that is printed."""
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # It would print its own account of a port that is in use.
    from app.records.database import usual_folder
    from app.services import SERVICES
    from app.studies.sitting import LAW
    from config.addresses import is_this_pc
    from config.secrets import keep_secret, secret_for
    from hardware.sensors.registry import FOR_STUDIES
    from hardware.services.serving import start_server
    from hardware.services.trust import fingerprint, own_identity

    if (kind := kind.lower()) not in SERVICES:
        raise UserError(f"There is no service '{kind}'. Choose {one_of(SERVICES)}.")
    if announce and is_this_pc(host):
        raise UserError("No other PC can reach a service on loopback. Add --host 0.0.0.0, or leave --announce out.")
    if not (secret := os.environ.get("TABLECOACH_SECRET") or secret_for("serve")):
        keep_secret("serve", secret := "".join(secrets.choice(LETTERS) for _ in range(LENGTH)))
    if len(secret) < SHORTEST or not (secret.isascii() and secret.isprintable()):
        raise UserError(
            f"TABLECOACH_SECRET needs at least {SHORTEST} plain characters. Leave it unset to be given one."
        )
    service, identity = (
        SERVICES[kind](data or usual_folder(), simulated=simulated),
        own_identity() if tls or not is_this_pc(host) else None,
    )
    server, port = start_server(service, f"[{host}]:{port}" if ":" in host else f"{host}:{port}", secret, identity)
    if kind in FOR_STUDIES:
        print(LAW, file=sys.stderr)
    certificate = identity and identity.certificate.decode()
    facts = {
        "service": service.description.full_name,
        "address": f"{host}:{port}",
        "simulated": simulated,
        "fingerprint": certificate and fingerprint(certificate),
    }
    facts["secret"] = None if "TABLECOACH_SECRET" in os.environ else secret
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        stack.callback(server.stop, 0)
        if announce:
            from hardware.services.discovery import announcing

            stack.enter_context(announcing(kind, host, port))
        if as_json:
            answer(facts | {"certificate": certificate})
        else:
            print(*(f"{name:13}{value}" for name, value in facts.items() if value), sep="\n", flush=True)
        try:
            service.run()
        except SystemExit:
            raise UserError(f"The {kind}'s library has given up. Check the device, and start this again.") from None
    sys.stdout.flush()
    os._exit(0)  # Calls that are still streaming would keep the process alive.
