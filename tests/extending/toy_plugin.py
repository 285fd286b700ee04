"""A plug-in with one of each part. Its target is a doorbell that tells a hub of each ring."""

from nimbus_emu import (
    Backend,
    Capability,
    Check,
    ExpectedNumber,
    Request,
    Response,
    Service,
    Target,
    Verb,
)


class Hub(Service):
    NAME, HOST = "hub", "hub.example"

    def answer(self, request):
        return Response.of({"heard": request.path})


class Ring(Verb):
    """Presses the button so many times."""

    NAME, BODY = "ring", int

    def run(self, body, at):
        return [self.bench.command("ring", "rang", "ERR") for _ in range(body)]


class Lines(Check):
    NAME, BODY = "lines", ExpectedNumber

    def __init__(self, bench):
        super().__init__(bench)
        self._before = len(bench.monitor.lines)

    def actual(self):
        return len(self.bench.monitor.lines) - self._before


class Doorbell(Target):
    NAME, OPTIONS = "doorbell", ("image", "profile")
    now_us, is_quiet = 0, True

    @classmethod
    def backend(cls, choice, dialect):
        kind = Forgetful if choice.image.stem == "forgetful" else cls
        able = {Capability.POWER, Capability.SERVICES, Capability.FIGURES}
        return Backend(cls.NAME, "a doorbell", frozenset(able), kind)

    def __init__(self, hardware):
        self.hosts, self.rings, self.heap, self.answer = {}, 0, 9000, b""

    def power_on(self):
        self.on_serial(b"bell> ")

    def write_serial(self, data):
        if data == b"ring\n":
            self.rings, self.heap, self.answer = self.rings + 1, self.heap - 100, b""
            self.hosts["hub.example"](self).received(Request("POST", "/ring").to_bytes())
        else:
            said = {b"count\n": f"rings {self.rings}", b"free\n": f"free {self.heap}"}[data]
            self.on_serial(data + f"{said}\nbell> ".encode())

    def send(self, data):
        self.answer += data

    def advance(self, until_us):
        self.now_us = until_us if not self.answer else self.now_us
        if answer := self.answer:
            self.answer = b""
            self.heard(answer)

    def heard(self, answer):
        self.on_serial(b"\nrang " + answer[9:12] + b"\nbell> ")

    def expose(self, host, accept):
        self.hosts[host] = accept
        return host

    power_off = close = connect = firmware_options = read_settings = lambda *_: None
    write_settings = authority_pem = power_off


class Forgetful(Doorbell):
    def heard(self, answer):
        self.rings *= not answer.startswith(b"HTTP/1.1 500")
        super().heard(answer)
