"""Wokwi's WebSocket protocol, as wokwi-client speaks it, with `native` as the chip."""

import asyncio
import base64
import json
import threading
from contextlib import ExitStack, closing, contextmanager
from http import HTTPStatus

import websockets

from nimbus_emu.targets.base import Hardware
from nimbus_model.board.flash import FlashImage, partitions

TOKEN = "mock-token"


class Simulation:
    def __init__(self, backend, cleanup):
        self.backend, self.cleanup = backend, cleanup
        self.files, self.serial, self.chip, self.is_listening = {}, b"", None, False

    def upload(self, params):
        self.files[params["name"]] = params.get("text") or base64.b64decode(params["binary"])

    def start(self, params):
        wires = [wire[:2] for wire in json.loads(self.files["diagram.json"])["connections"]]
        has_card = any(part["offset"] >= partitions()["card"].offset for part in params["firmware"])
        self.chip = self.cleanup.enter_context(closing(self.backend.create(Hardware(has_card))))
        with closing(FlashImage(self.chip.state.flash)) as flash:
            for part in params["firmware"]:
                flash.write(part["offset"], self.files[part["file"]])
        is_wired = ["esp:TX", "$serialMonitor:RX"] in wires
        self.chip.on_serial = self.collect if is_wired else lambda data: None
        self.chip.power_on()

    def collect(self, data):
        self.serial += data if self.is_listening else b""

    def resume(self, params):
        until_us = self.chip.now_us + round(params["pauseAfter"] / 1000)
        self.chip.advance(until_us)
        while self.chip.now_us < until_us:
            self.chip.advance(until_us)
        serial, self.serial = self.serial, b""
        events = [("serial-monitor:data", {"bytes": list(serial)})] if serial else []
        return [*events, ("sim:pause", {})]

    def obey(self, command, params):
        return {
            "file:upload": self.upload,
            "sim:start": self.start,
            "sim:resume": self.resume,
            "sim:pause": lambda _: None,
            "serial-monitor:listen": lambda _: setattr(self, "is_listening", True),
            "serial-monitor:write": lambda params: self.chip.write_serial(bytes(params["bytes"])),
        }[command](params) or []


@contextmanager
def wokwi_mock(backend):
    """Yields the server's URL."""

    async def check_token(path, headers):
        if headers["Authorization"] != f"Bearer {TOKEN}":
            return HTTPStatus.UNAUTHORIZED, [], b""

    async def session(socket):
        await socket.send(json.dumps({"type": "hello", "protocolVersion": 1, "appVersion": "mock"}))
        with ExitStack() as cleanup:
            simulation = Simulation(backend, cleanup)
            async for text in socket:
                asked = json.loads(text)
                events = simulation.obey(asked["command"], asked["params"])
                await socket.send(json.dumps({"type": "response", "id": asked["id"], "result": {}}))
                for name, payload in events:
                    event = {
                        "event": name,
                        "payload": payload,
                        "nanos": simulation.chip.now_us * 1000,
                    }
                    await socket.send(json.dumps({"type": "event", **event}))

    async def start():
        return await websockets.serve(
            session, "127.0.0.1", 0, process_request=check_token, max_size=None
        )

    async def stop():
        server.close()
        await server.wait_closed()

    with closing(asyncio.new_event_loop()) as loop:
        server = loop.run_until_complete(start())
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        try:
            yield f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        finally:
            asyncio.run_coroutine_threadsafe(stop(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
