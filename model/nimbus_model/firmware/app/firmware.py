"""The firmware's entry point."""

from dataclasses import replace
from typing import NoReturn

from nimbus_model.board.board import Board, Restart
from nimbus_model.firmware.agent.agent import Agent
from nimbus_model.firmware.agent.context_tools import add_context_tools
from nimbus_model.firmware.agent.device_tools import add_device_tools
from nimbus_model.firmware.agent.file_tools import add_file_tools
from nimbus_model.firmware.agent.inbox import Inbox
from nimbus_model.firmware.agent.memory_tools import add_memory_tools
from nimbus_model.firmware.agent.session_tools import add_session_tools
from nimbus_model.firmware.agent.skill_tools import add_skill_tools
from nimbus_model.firmware.agent.sub_agents import SubAgents
from nimbus_model.firmware.agent.telegram import Telegram
from nimbus_model.firmware.agent.upkeep import Upkeep
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.app.ballast import reserve_ballast, shape_heap
from nimbus_model.firmware.app.console import Console, start_network, web_token
from nimbus_model.firmware.cortex.cortex import Cortex
from nimbus_model.firmware.net.http_client import NO_LIMIT_MS
from nimbus_model.firmware.net.stream import Deadline
from nimbus_model.firmware.store import spool
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.util.config import BUILD_NAME, FIRMWARE_VERSION
from nimbus_model.firmware.util.text import parse_integer
from nimbus_model.firmware.web.http_server import HttpServer
from nimbus_model.firmware.web.router import Router
from nimbus_model.firmware.web.routes import add_routes
from nimbus_model.firmware.web.web_chat import WebChat

_TAG = "boot"
_MAIN_STACK = 9216
_SERVER_STACK = 12_288
_ADDRESS_WAIT_MS = 5000
_WATCHDOG_MS = 8000
_LISTEN_ATTEMPTS = 3
_LISTEN_PAUSE_MS = 50
_MAIN_LOOP_TICK_MS = 2000
_LAST_ANSWER_MS = 200


def _wait_for_address(board: Board) -> None:
    deadline = Deadline(board.kernel, _ADDRESS_WAIT_MS)
    while not deadline.passed and not board.network.is_up:
        board.kernel.feed_watchdog()
        board.kernel.sleep_ms(50)


def _listen_for_http(board: Board) -> None:
    for _ in range(_LISTEN_ATTEMPTS):
        board.network.listen()
        if board.network.is_listening:
            return
        board.kernel.sleep_ms(_LISTEN_PAUSE_MS)
    board.log("E", _TAG, "cannot listen, so there is no web server")


class _Firmware:
    def __init__(self, board: Board, options: Options) -> None:
        # The model charges named buffers only. This stands for the C++ core's small objects.
        board.internal.withhold(board.profile.small_objects)
        (board.psram if board.psram.total else board.internal).withhold(board.profile.large_objects)
        self._board = board
        self._world = world = World(board, options)
        add_memory_tools(world.tools, world.memory)
        add_context_tools(world)
        add_device_tools(world)
        add_session_tools(world)
        if world.files and world.skills:
            add_file_tools(world, world.files)
            add_skill_tools(world.tools, world.skills)
        self._upkeep = Upkeep(world)
        self._agent = agent = Agent(world)
        self._inbox = inbox = Inbox(board.kernel)
        self._telegram = Telegram(world, agent)
        self._console = Console(world, agent, inbox)
        router = Router(world.settings)
        self._web_chat = WebChat(router, world, agent, inbox)
        self._sub_agents = SubAgents(world, agent, self._send)
        self._cortex = Cortex(world, self._sub_agents)
        add_routes(router, world, agent)
        self._server = HttpServer(board, inbox, router.handle)

    def main_loop(self) -> NoReturn:
        self._boot()
        while True:
            data = self._board.uart_read(64, _MAIN_LOOP_TICK_MS)
            self._board.kernel.feed_watchdog()
            if data:
                self._console.receive(data)

    def _boot(self) -> None:
        board, world, heap = self._board, self._world, self._board.internal
        if not world.settings.get("format"):
            world.settings.set("format", "1")
        board.mount_flash()
        for stale in (spool.INCOMING, spool.OUTGOING):
            board.flash.remove(stale)
        world.memory.load()
        world.jobs.load()
        board.kernel.arm_watchdog(_WATCHDOG_MS)
        world.history.scan()
        board.kernel.feed_watchdog()
        counts = f"{world.memory.facts.size} facts, {world.history.indexed_messages} history rows"
        board.log("I", _TAG, f"{counts}, card {'present' if board.card else 'absent'}")
        self._web_chat.resume()
        start_network(board)
        web_token(board, world.settings)
        _wait_for_address(board)
        _listen_for_http(board)
        board.start_task("tg_poll", self._world.options.turn_stack, self._turn_task)
        board.start_task("httpd", _SERVER_STACK, self._server.run)
        shape_heap(board, world.options)
        figures = f"heap={heap.free} largest={heap.largest_block} minheap={heap.lowest_free}"
        board.log("I", _TAG, f"at rest {figures}")
        board.print(f"READY mode=1 ip={board.network.address}")

    def _turn_task(self) -> NoReturn:
        while True:
            with self._agent.writer:
                has_more = self._work_between_messages()
            self._telegram.step()
            if self._inbox.jobs or has_more or self._has_loose_ends():
                continue
            if idle_ms := self._idle_ms() if self._telegram.is_at_rest else NO_LIMIT_MS:
                self._telegram.wait(self._inbox.arrived, idle_ms)
            else:
                with self._agent.writer:
                    self._work_in_the_background()

    def _idle_ms(self) -> int:
        return min(self._sub_agents.idle_ms(), self._cortex.idle_ms())

    def _work_in_the_background(self) -> None:
        if not self._sub_agents.idle_ms():
            self._sub_agents.step()
        elif not self._cortex.idle_ms():
            self._cortex.step()

    def _send(self, chat: str, text: str) -> None:
        if chat == "web":
            self._web_chat.show(text)
        elif parse_integer(chat) is not None:
            self._telegram.send(chat, text)

    def _has_loose_ends(self) -> bool:
        is_due = self._world.body.wants_restart or bool(self._agent.untidy_chat)
        return is_due and not self._telegram.is_busy

    def _work_between_messages(self) -> bool:
        if self._has_loose_ends():
            if self._world.body.wants_restart and not self._inbox.jobs:
                self._board.print("REBOOTING")
                raise Restart
            self._agent.tidy_up()
        has_more = self._upkeep.step()
        if not self._inbox.jobs:
            return has_more
        is_restart_due = self._world.body.wants_restart
        self._inbox.jobs.popleft()()
        if is_restart_due:
            self._board.kernel.sleep_ms(_LAST_ANSWER_MS)
        return True


def start_firmware(board: Board) -> None:
    board.log("I", _TAG, f"Nimbus {FIRMWARE_VERSION} ({BUILD_NAME}) heap={board.internal.free}")
    options = Options.load(board.nvs)
    stack = options.turn_stack if options.console_turn == "main_loop" else _MAIN_STACK
    extra = stack - _MAIN_STACK + options.turn_stack - Options.turn_stack
    reserve_ballast(board, replace(options, ballast=max(options.ballast - extra, 0)))
    board.start_task("main_loop", stack, lambda: _Firmware(board, options).main_loop())
