"""Everything that the agent knows and can use, wired together."""

from nimbus_model.board.board import Board
from nimbus_model.firmware.agent.body import Body
from nimbus_model.firmware.agent.media_slot import PendingMedia
from nimbus_model.firmware.agent.memory import Memory
from nimbus_model.firmware.agent.tools import Tools
from nimbus_model.firmware.health.breakers import Breakers
from nimbus_model.firmware.health.signals import Signals
from nimbus_model.firmware.net.tls import Tls
from nimbus_model.firmware.provider.provider import Provider
from nimbus_model.firmware.provider.speech import Speech
from nimbus_model.firmware.store.files import Files
from nimbus_model.firmware.store.history import History
from nimbus_model.firmware.store.jobs import Jobs
from nimbus_model.firmware.store.journal import is_nearly_full
from nimbus_model.firmware.store.notes import NoteFile
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.store.skills import Skills
from nimbus_model.firmware.util.assets import prompt_text
from nimbus_model.firmware.util.calendar import Calendar


class World:
    def __init__(self, board: Board, options: Options) -> None:
        self.board, self.options = board, options
        self.tls = Tls(board, options.tls_memory)
        self.settings = Settings(board)
        self.calendar = Calendar(board.kernel)
        self.signals = Signals(board, self.settings)
        self.breakers = Breakers(board, self.settings, self.signals)
        self.bulletin_outcome = "due"
        self.was_card_lost = self.was_flash_full = False
        self.provider = Provider(board, self.tls, self.settings, options, self.breakers)
        self.history = History(board, options)
        self.memory = Memory(board, options, self.settings, self.calendar, self.provider)
        self.body = Body(board, self.settings)
        self.tools = Tools(board.kernel, self.history, self.calendar, self.signals)
        self.speech = Speech(board, self.provider, self.settings, options)
        self.jobs = Jobs(board, self.calendar, options)
        self.media: PendingMedia | None = None
        self.files = Files(board.card, options) if board.card else None
        self.skills = Skills(board.card, options, board.kernel) if board.card else None

    @property
    def has_heap_for_work(self) -> bool:
        return self.board.internal.free >= self.options.turn_floor

    def has_lost_card(self) -> bool:
        self.was_card_lost = self.board.card is not None and self.board.card.names("/") is None
        return self.was_card_lost

    def is_flash_full(self) -> bool:
        self.was_flash_full = is_nearly_full(self.board.flash)
        return self.was_flash_full

    def look_at_storage(self) -> None:
        self.has_lost_card()
        self.is_flash_full()

    def directive(self) -> str:
        return self.settings.get("sysPrompt") or prompt_text("default_directive")

    def bulletin(self) -> str:
        is_on = self.settings.is_on("cortexOn")
        return NoteFile.bulletin(self.board, self.options).load().text if is_on else ""
