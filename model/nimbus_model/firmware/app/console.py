"""The serial console. It runs on the main loop, under the watchdog."""

from collections.abc import Callable
from contextlib import nullcontext

from nimbus_model.board.board import Board, Restart
from nimbus_model.firmware.agent.agent import Agent, Message
from nimbus_model.firmware.agent.inbox import Inbox
from nimbus_model.firmware.agent.memory import OWNER_SPACE
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.app.bench_commands import set_from_console, wipe
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import limit
from nimbus_model.firmware.util.calendar import LATEST_TIME, format_time
from nimbus_model.firmware.util.config import BUILD_NAME, FIRMWARE_VERSION
from nimbus_model.firmware.util.text import byte_length, parse_integer, repair_utf8, trim

_LINE_MAX = limit("console_line")
_SPIN_SLICE_US = 100_000


def start_network(board: Board) -> None:
    def report_link(address: str, reason: int) -> None:
        board.print(f"WIFI_GOT_IP {address}" if address else f"WIFI_DISCONNECTED reason={reason}")

    board.network.start(report_link)


def _device_status(world: World) -> str:
    config = json.parse(world.settings.get("deviceConfig").encode())
    screen = "text" if world.body.screen else "blank"
    return (
        f" rssi={world.board.network.signal_strength_dbm} scr={screen} want={screen}"
        f" nvsdeg={world.settings.has_failed_write:d} sdlost={world.was_card_lost:d}"
        f" flashfull={world.was_flash_full:d} faults=0x00"
        f" sfx={json.integer(config, 'sfxLvlO') or 0} vol={json.integer(config, 'sfxVol') or 0}"
        f" sync={world.calendar.now() is not None:d} drain=- restmv=- ota=- lastOta=- board=n16r8"
    )


def web_token(board: Board, settings: Settings) -> str:
    """Makes one if there is none, which is also so when the last could not be stored."""
    if not settings.get("webTok"):
        settings.set("webTok", board.random.randbytes(12).hex())
    return settings.get("webTok")


class Console:
    def __init__(self, world: World, agent: Agent, inbox: Inbox) -> None:
        self._world, self._board, self._agent, self._inbox = world, world.board, agent, inbox
        self._print = world.board.print
        self._line = b""
        self._commands: dict[str, Callable[[str], None]] = {
            "PING": lambda _: self._print("PONG"),
            "STATUS": self._status,
            "TURN": self._turn,
            "PROMPT?": self._prompt,
            "WIFI": self._wifi,
            "WEBTOK?": lambda _: self._print(f"WEBTOK {web_token(world.board, world.settings)}"),
            "REBOOT": self._reboot,
            "HANG": self._hang,
            "CLOCK": self._set_clock,
            "SYNC": self._sync,
            "SET": lambda arguments: set_from_console(world, arguments, appends=False),
            "SET+": lambda arguments: set_from_console(world, arguments, appends=True),
            "WIPE": lambda _: self._print(
                "WIPING" if inbox.push(lambda: wipe(world)) else "ERR busy"
            ),
        }

    def receive(self, data: bytes) -> None:
        *lines, rest = (self._line + data).replace(b"\r", b"\n").split(b"\n")
        self._line = rest[: _LINE_MAX + 1]
        for line in lines:
            if len(line) > _LINE_MAX:
                self._print("ERR line longer than 512 bytes")
                continue
            verb, _, argument = trim(repair_utf8(line.replace(b"\0", b"?"))).partition(" ")
            if verb in self._commands:
                self._commands[verb](argument)
            elif verb:
                self._print(f"ERR unknown '{verb}'")

    def _status(self, _: str) -> None:
        # The writer's lock is held for a whole turn.
        with self._agent.writer if self._world.options.status_lock == "writer" else nullcontext():
            self._print_status()

    def _print_status(self) -> None:
        board, heap, memory = self._board, self._board.internal, self._world.memory
        self._print(
            f"STATUS fw={FIRMWARE_VERSION} build={BUILD_NAME} mode=1"
            f" wifi={'up' if board.network.is_up else 'down'}"
            f" ip={board.network.address} heap={heap.free} minheap={heap.lowest_free}"
            f" largest={heap.largest_block} psram={board.psram.free}"
            f" sd={'present' if board.card else 'absent'}"
            f" vec={memory.facts.size}/{memory.capacity}"
            f" jobs={self._world.jobs.active_count} uptime={board.kernel.uptime_ms}"
            f" minlargest={heap.lowest_largest_block}"
            f" wdtgap={board.kernel.longest_watchdog_gap_us // 1000}{_device_status(self._world)}"
        )

    def _turn(self, text: str) -> None:
        message = Message("serial", "serial", OWNER_SPACE, text)
        if not text:
            self._print("ERR usage: TURN <text>")
        elif self._world.options.console_turn == "main_loop":
            self._print(f"TURN <- {text}")
            with self._agent.writer:
                self._agent.run(message)
        else:
            queued = self._inbox.push(lambda: self._agent.run(message))
            self._print(f"TURN <- {text}" if queued else f"TURN busy: {text}")

    def _prompt(self, _: str) -> None:
        text = self._agent.last_prompt().text
        self._print(f"PROMPT BEGIN len={byte_length(text)}\r\n{text}\r\nPROMPT END")

    def _wifi(self, credentials: str) -> None:
        ssid, _, password = credentials.partition("|")
        if not ssid or byte_length(ssid) > 32 or byte_length(password) > 63:
            self._print("ERR usage: WIFI <ssid>|<password>")
            return

        def join() -> None:
            settings = self._world.settings
            if settings.set("staSsid", ssid) and settings.set("staPass", password):
                start_network(self._board)

        self._print(f"WIFI provisioning ssid={ssid}")
        if not self._inbox.push(join):
            self._print("ERR busy")

    def _sync(self, _: str) -> None:
        if not self._inbox.push(lambda: self._print("SYNCED")):
            self._print("ERR busy")

    def _reboot(self, _: str) -> None:
        self._print("REBOOTING")
        raise Restart

    def _hang(self, _: str) -> None:
        self._print("HANGING")
        while True:
            self._board.kernel.spend_us(_SPIN_SLICE_US)

    def _set_clock(self, seconds: str) -> None:
        time = parse_integer(seconds) or 0
        if 0 < time <= LATEST_TIME:
            self._world.calendar.set(time)
            self._inbox.arrived.notify()
            self._print(f"CLOCK {format_time(time)}")
        else:
            self._print("ERR usage: CLOCK <seconds since 1970>")
