"""The network of a QEMU guest, in which only the scenario's hosts exist.

QEMU's restricted network names no gateway and no name server. So the guest's frames pass through
here, and this answers DHCP and DNS itself.
"""

import shlex
import socket
import struct
import sys
from collections import Counter
from functools import partial
from typing import Any

from nimbus_emu.targets import qemu_relay
from nimbus_emu.targets.base import Route
from nimbus_emu.wire.addresses import addresses_of, name_of
from nimbus_emu.wire.link import Acceptor, DeadLink, DeafPeer, Link, Peer
from nimbus_emu.wire.sockets import LOOPBACK, Reactor
from nimbus_emu.wire.tls import secured

# The addresses at which QEMU answers ARP, and the one that it forwards HTTP to.
_GATEWAY, _NAME_SERVER, _GUEST = (socket.inet_aton(f"10.0.2.{last}") for last in (2, 3, 15))
_GATEWAY_MAC = bytes.fromhex("52550a000202")
_FIRST_HOST = 100
_DHCP_PORT, _DNS_PORT = 67, 53
_LENGTH = struct.Struct(">I")


class _Frames:
    """Reads QEMU's stream of frames, in which each has its length in front."""

    def __init__(self, network: "GuestNetwork", link: Link) -> None:
        self._network, self._unread = network, b""

    def received(self, data: bytes) -> None:
        self._unread += data
        while len(self._unread) >= _LENGTH.size:
            end = _LENGTH.size + _LENGTH.unpack_from(self._unread)[0]
            if len(self._unread) < end:
                return
            frame, self._unread = self._unread[_LENGTH.size : end], self._unread[end:]
            self._network.take(frame)

    def closed(self) -> None:
        pass


class GuestNetwork:
    def __init__(self, reactor: Reactor) -> None:
        # Imported here, so that `doctor` works without this extra.
        import dpkt

        self._dpkt, self._reactor = dpkt, reactor
        self._ip_of: dict[str, bytes] = {}
        self._host_at: dict[tuple[bytes, int], str] = {}
        self._forwards: list[str] = []
        self.routes: dict[str, Route] = {}
        self.dialled = Counter[str | None]()
        self.refused: set[str] = set()
        self._links: dict[str, Link] = {"onward": DeadLink(), "back": DeadLink()}
        self._ports = {name: reactor.listen(partial(self._attach, name)) for name in self._links}
        self._ports["sent"] = reactor.listen(partial(_Frames, self))

    def expose(self, host: str, accept: Acceptor) -> str:
        local = self._reactor.listen(
            lambda link: secured(host, accept, self.routes.get(host, "up"))(link)
        )
        free = bytes([10, 0, 2, _FIRST_HOST + len(self._ip_of)])
        ip = self._ip_of.setdefault(name_of(host), free)
        # A plain guestfwd would carry one connection only.
        relay = shlex.join([sys.executable, "-I", "-S", qemu_relay.__file__, str(local)])
        ports = [int(address.partition(":")[2]) for address in addresses_of(host)]
        for port in ports:
            self._host_at[ip, port] = host
            address = f"{socket.inet_ntoa(ip)}:{port}"
            self._forwards.append(f"guestfwd=tcp:{address}-cmd:{relay.replace(',', ',,')}")
        return f"{socket.inet_ntoa(ip)}:{ports[0]}"

    def arguments(self, *more: str) -> list[str]:
        """For QEMU. `more` are further options of its network."""
        nic = ["user", "id=net", "model=open_eth", "restrict=on", *self._forwards, *more]
        words = ["-nic", ",".join(nic)]
        for name, port in self._ports.items():
            words += ["-chardev", f"socket,id={name},host={LOOPBACK},port={port},nodelay=on"]
        redirector = "filter-redirector,netdev=net"
        words += ["-object", f"{redirector},id=from-guest,queue=rx,outdev=sent,indev=onward"]
        return [*words, "-object", f"{redirector},id=to-guest,queue=tx,indev=back"]

    def take(self, frame: bytes) -> None:
        dpkt = self._dpkt
        try:
            ethernet = dpkt.ethernet.Ethernet(frame)
            segment = ethernet.data.data if isinstance(ethernet.data, dpkt.ip.IP) else None
            if isinstance(segment, dpkt.udp.UDP) and segment.dport in (_DHCP_PORT, _DNS_PORT):
                return (self._lease if segment.dport == _DHCP_PORT else self._resolve)(ethernet)
        except (dpkt.UnpackError, UnicodeError):
            return None
        is_connect = isinstance(segment, dpkt.tcp.TCP) and segment.flags & 0x12 == dpkt.tcp.TH_SYN
        if not is_connect or self._admits(ethernet):
            self._send("onward", frame)
        return None

    def _attach(self, name: str, link: Link) -> Peer:
        self._links[name] = link
        return DeafPeer(link)

    def _send(self, way: str, frame: bytes) -> None:
        self._links[way].send(_LENGTH.pack(len(frame)) + frame)

    def _admits(self, ethernet: Any) -> bool:
        tcp, ip, syn = self._dpkt.tcp, ethernet.data.dst, ethernet.data.data
        if not (host := self._host_at.get((ip, syn.dport))):
            names = (name for name, known in self._ip_of.items() if known == ip)
            self.refused.add(f"{next(names, socket.inet_ntoa(ip))}:{syn.dport}")
        self.dialled[host] += 1
        route = self.routes.get(host, "up") if host else "refused"
        if route == "refused":
            reset = tcp.TCP(seq=0, ack=(syn.seq + 1) % 2**32, flags=tcp.TH_RST | tcp.TH_ACK)
            self._answer(ethernet, reset, ip, ethernet.data.src)
        return route not in ("refused", "silent")

    def _lease(self, ethernet: Any) -> None:
        dhcp = self._dpkt.dhcp
        message = dhcp.DHCP(ethernet.data.data.data)
        answers = {dhcp.DHCPDISCOVER: dhcp.DHCPOFFER, dhcp.DHCPREQUEST: dhcp.DHCPACK}
        asked = int.from_bytes(dict(message.opts).get(dhcp.DHCP_OPT_MSGTYPE, b""))
        if asked not in answers:
            return
        message.op, message.yiaddr = dhcp.DHCP_OP_REPLY, int.from_bytes(_GUEST)
        message.data, message.opts = (
            b"",
            [
                (dhcp.DHCP_OPT_MSGTYPE, bytes([answers[asked]])),
                (dhcp.DHCP_OPT_SERVER_ID, _GATEWAY),
                (dhcp.DHCP_OPT_LEASE_SEC, _LENGTH.pack(86_400)),
                (dhcp.DHCP_OPT_NETMASK, socket.inet_aton("255.255.255.0")),
                (dhcp.DHCP_OPT_ROUTER, _GATEWAY),
                (dhcp.DHCP_OPT_DNS_SVRS, _NAME_SERVER),
            ],
        )
        self._answer(ethernet, self._datagram(bytes(message)), _GATEWAY, b"\xff" * 4)

    def _resolve(self, ethernet: Any) -> None:
        dns = self._dpkt.dns
        message = dns.DNS(ethernet.data.data.data)
        message.op, message.ar = dns.DNS_QR | dns.DNS_RD | dns.DNS_RA, []
        for question in message.qd:
            if not (ip := self._ip_of.get(question.name.lower())):
                self.refused.add(question.name.lower())
                message.rcode = dns.DNS_RCODE_NXDOMAIN
            elif question.type == dns.DNS_A:
                message.an = [dns.DNS.RR(name=question.name, ttl=3600, ip=ip)]
        self._answer(ethernet, self._datagram(bytes(message)), ethernet.data.dst, ethernet.data.src)

    def _datagram(self, data: bytes) -> Any:
        return self._dpkt.udp.UDP(data=data, ulen=8 + len(data))

    def _answer(self, asked: Any, segment: Any, source: bytes, destination: bytes) -> None:
        segment.sport, segment.dport = asked.data.data.dport, asked.data.data.sport
        packet = self._dpkt.ip.IP(src=source, dst=destination, p=asked.data.p, data=segment)
        frame = self._dpkt.ethernet.Ethernet(src=_GATEWAY_MAC, dst=asked.src, data=packet)
        self._send("back", bytes(frame).ljust(60, b"\0"))
