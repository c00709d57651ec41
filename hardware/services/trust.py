"""A service's own certificate, and how a supervisor comes to trust it."""

import hashlib
import ipaddress
import socket
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from config.addresses import is_this_pc
from config.errors import UserError
from config.secrets import keep_secret, secret_for
from config.settings import Remote
from hardware.services.links import REACH_S, TLS_NAME
from hardware.services.serving import Identity


def own_identity() -> Identity:
    """Made once for this PC."""
    if not (secret_for("tls key") and secret_for("tls certificate")):
        for name, pem in zip(("tls key", "tls certificate"), _self_signed(), strict=True):
            keep_secret(name, pem.decode())
    return Identity(*((secret_for(name) or "").encode() for name in ("tls key", "tls certificate")))


def fingerprint(certificate: str) -> str:
    digest = hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate)).hexdigest()[:32]
    return " ".join(digest[at : at + 4] for at in range(0, 32, 4))


def meet(address: str) -> Remote:
    """With the certificate that it shows, which nobody has vouched for yet. Only on this PC may it have none."""
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 65_536):
        raise UserError("Write the address and the port, such as lab-pc:50051.")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_alpn_protocols(["h2"])
    try:
        with (
            socket.create_connection((host.strip("[]"), int(port)), REACH_S) as plain,
            suppress(ssl.SSLError, ConnectionResetError),
            context.wrap_socket(plain) as secure,
        ):
            return Remote(address=address, certificate=ssl.DER_cert_to_PEM_cert(secure.getpeercert(True) or b""))
    except (OSError, UnicodeError):
        raise UserError(f"{address} does not answer. Check that tablecoach serve runs there, with --host.") from None
    if not is_this_pc(host):
        raise UserError(f"{address} does not use TLS, so it is not used.")
    return Remote(address=address)


def _self_signed() -> Identity:
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, TLS_NAME)])
    names = x509.SubjectAlternativeName([x509.DNSName(TLS_NAME), x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = x509.CertificateBuilder(
        name, name, key.public_key(), x509.random_serial_number(), now - timedelta(365), now + timedelta(20 * 365)
    )
    pem = serialization.Encoding.PEM
    return Identity(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()),
        certificate.add_extension(names, critical=False).sign(key, hashes.SHA256()).public_bytes(pem),
    )
