"""The server side of TLS over a `Link`, with certificates from an authority made for this run."""

import ssl
from functools import cache, partial

import trustme

from nimbus_emu.wire.addresses import name_of
from nimbus_emu.wire.link import Acceptor, DeafPeer, Link


@cache
def _authority() -> trustme.CA:
    # An emulated chip checks an RSA signature many times faster than an elliptic one. The servers'
    # own keys stay elliptic, so the firmware still runs that code, which needs the most stack.
    return trustme.CA(
        organization_name="nimbus-emu",
        organization_unit_name="stand-ins",
        key_type=trustme.KeyType.RSA,
    )


def authority_pem() -> str:
    return _authority().cert_pem.bytes().decode()


@cache
def _context(host: str) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    _authority().issue_cert(host).configure_cert(context)
    context.set_ecdh_curve("prime256v1")
    return context


@cache
def quick_context(hosts: tuple[str, ...]) -> ssl.SSLContext:
    """Prefers RSA key exchange, which costs a client a small part of what elliptic curves do."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    for kind in (trustme.KeyType.RSA, trustme.KeyType.ECDSA):
        _authority().issue_cert(*map(name_of, hosts), key_type=kind).configure_cert(context)
    context.set_ciphers("AES128-GCM-SHA256:ECDHE+AESGCM")
    context.set_ecdh_curve("prime256v1")
    return context


def make_certificates(hosts: tuple[str, ...]) -> None:
    quick_context(hosts)
    for name in ("other.invalid", *map(name_of, hosts)):
        _context(name)


class TlsServer:
    """A `Peer` to the transport below it, and a `Link` to the service above it.

    A client that starts with an HTTP method is served in the clear, as on port 80.
    """

    def __init__(
        self, host: str, accept: Acceptor, transport: Link, context: ssl.SSLContext | None = None
    ) -> None:
        self._transport = transport
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._session = (context or _context(name_of(host))).wrap_bio(
            self._incoming, self._outgoing, server_side=True
        )
        self._is_plain: bool | None = None
        self._service = accept(self)

    def received(self, data: bytes) -> None:
        if self._is_plain is None and data:
            self._is_plain = data[:1].isalpha()
        if self._is_plain:
            return self._service.received(data)
        self._incoming.write(data)
        try:
            while plain := self._session.read(65_536):
                self._service.received(plain)
        except ssl.SSLWantReadError:
            self._flush()
            return
        except ssl.SSLError:
            pass
        self.close()
        self.closed()

    def closed(self) -> None:
        self._service.closed()

    def send(self, data: bytes) -> None:
        if self._is_plain:
            return self._transport.send(data)
        self._session.write(data)
        self._flush()

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self) -> None:
        if data := self._outgoing.read():
            self._transport.send(data)


def secured(host: str, accept: Acceptor, route: str = "up") -> Acceptor:
    """What a client meets once it has connected."""
    if route == "stalled_handshake":
        return DeafPeer
    return partial(TlsServer, "other.invalid" if route == "bad_certificate" else host, accept)
