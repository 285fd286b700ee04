"""Answers a device's provider requests from a scenario's recording."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from nimbus_emu.bench.differences import changed_lines, difference
from nimbus_emu.errors import CheckFailed
from nimbus_emu.language.matching import is_equal
from nimbus_emu.nimbus.clocks import without_clock
from nimbus_emu.nimbus.recording import Exchange
from nimbus_emu.nimbus.rig import NimbusRig
from nimbus_emu.wire.http import Call, Response


class Playback:
    def __init__(self, bench: NimbusRig, recording: Sequence[Exchange]) -> None:
        self._bench, self._recording = bench, recording
        self._bodies = [without_clock(exchange.body) for exchange in recording]
        self._failure: CheckFailed | None = None
        # The request that each exchange has answered.
        self.answered: dict[int, Any] = {}
        for service in bench.services.providers if recording else ():
            bench.services.handlers[service] = partial(self._serve, service)

    def check(self) -> None:
        if failure := self._failure:
            self._failure = None
            raise failure

    def finish(self) -> None:
        if len(self.answered) < len(self._recording):
            self._bench.wait_for_upkeep()
        self.check()
        for index, exchange in enumerate(self._recording):
            # How often the device polls is a matter of timing.
            if index not in self.answered and not exchange.call.startswith("GET"):
                raise CheckFailed(f"the recorded {exchange.call} never came", ("recording", index))

    def _serve(self, service: str, call: Call) -> None:
        services, request = self._bench.services, call.request
        # Speech is not recorded.
        if request.path.endswith("/speech") or any(each.answers for each in services.scripts.open):
            return services.providers[service](call)
        services.providers[service].overhear(request)
        body, line = without_clock(request.data), f"{request.method} {request.path}"
        alike = [
            index
            for index, exchange in enumerate(self._recording)
            if (exchange.service, exchange.call) == (service, line)
        ]
        fitting = [index for index in alike if self._fits(index, body)]
        if not fitting:
            self._failure = self._failure or self._mismatch(line, body, alike)
            return call.hang_up()
        index = next((index for index in fitting if index not in self.answered), fitting[-1])
        self.answered[index] = body
        exchange = self._recording[index]
        headers = {"content-type": exchange.content_type}
        response = Response(exchange.status, exchange.response.encode(), headers)
        self._bench.timeline.timers.call_later(exchange.delay, partial(call.respond, response))

    def _fits(self, index: int, body: Any) -> bool:
        if self._recording[index].request is None:
            return index not in self.answered or is_equal(self.answered[index], body)
        return is_equal(self._bodies[index], body)

    def _mismatch(self, line: str, body: Any, alike: list[int]) -> CheckFailed:
        problem = f"the recording has no answer to this {line}"
        comparable = [index for index in alike if self._bodies[index] is not None]
        if not comparable:
            return CheckFailed(problem)
        nearest = min(
            comparable,
            key=lambda at: (len(changed_lines(self._bodies[at], body)), at in self.answered),
        )
        return CheckFailed(
            f"{problem}; the nearest request is number {nearest + 1} (- recorded, + now)\n"
            f"{difference(self._bodies[nearest], body)}\n"
            "Use --update-recordings, record again, or delete that `request` to accept any.",
            ("recording", nearest, "request"),
        )
