"""The journal of sub-agents: six slots on flash, from which a device re-attaches after a reset."""

from dataclasses import dataclass, field

from nimbus_model.board.board import Board
from nimbus_model.firmware.store.journal import Journal
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.calendar import Calendar
from nimbus_model.firmware.util.text import cap_utf8

TITLE_MAX = 80
_SLOTS = 6
_TEXTS = (
    *("tag", "chat", "space", "task", "name", "project", "skill"),
    *("host", "model", "remote", "state", "result", "awaits"),
)
_NUMBERS = ("tokens", "attempts", "changed")


@dataclass(eq=False)
class Job:
    tag: str = ""
    chat: str = ""
    space: str = ""
    task: str = ""
    name: str = ""
    project: str = ""
    skill: str = ""
    attach: list[str] = field(default_factory=list)
    host: str = ""
    model: str = ""
    remote: str = ""
    state: str = "queued"
    result: str = ""
    awaits: str = ""
    tokens: int = 0
    attempts: int = 0
    changed: int = 0
    # The fields below are kept in RAM only.
    changed_ms: int = 0
    next_poll_ms: int = 0
    heard_ms: int = 0
    failed_polls: int = 0
    is_handed_over: bool = False

    @property
    def is_active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def is_over(self) -> bool:
        return not self.is_active and not self.awaits

    def to_json(self) -> json.Object:
        return {
            "tag": self.tag,
            "name": self.name,
            "title": cap_utf8(self.task, TITLE_MAX),
            "backend": self.host,
            "model": self.model,
            "project": self.project,
            "state": self.state,
            "tokens": self.tokens,
            "pending": bool(self.awaits),
        }


class Jobs:
    def __init__(self, board: Board, calendar: Calendar, options: Options) -> None:
        self._board, self._calendar = board, calendar
        self._journal = Journal(board, board.flash, "/data/jobs.jsonl", options)
        self.all: list[Job] = []
        self._next_number, self._is_whole = 0, True

    @property
    def active_count(self) -> int:
        return sum(job.is_active for job in self.all)

    def load(self) -> None:
        if self._journal.size():
            self._is_whole = self._journal.open() and self._journal.read(self._take)
        if self.active_count:
            self._board.log("I", "jobs", f"re-attached {self.active_count}")

    def add(self, job: Job) -> str:
        if len(self.all) == _SLOTS:
            if not (oldest := next((each for each in self.all if each.is_over), None)):
                return "all 6 slots are in use"
            self.all.remove(oldest)
        job.tag, self._next_number = f"job{self._next_number:04}", self._next_number + 1
        self.all.append(job)
        if self.change(job, name=job.name or job.tag):
            return ""
        self.all.pop()
        return "it could not be stored"

    def change(self, job: Job, **changes: object) -> bool:
        vars(job).update(changes)
        job.changed, job.changed_ms = self._calendar.now() or 0, self._board.kernel.uptime_ms
        return self._save()

    def remove(self, job: Job) -> None:
        self.all.remove(job)
        self._save()

    def seconds_unchanged(self, job: Job) -> int:
        by_calendar = (self._calendar.now() or 0) - job.changed if job.changed else 0
        return max(by_calendar, (self._board.kernel.uptime_ms - job.changed_ms) // 1000)

    def to_json(self, space: str = "") -> list[json.Object]:
        return [job.to_json() for job in self.all if space in ("", job.space)]

    def _take(self, record: json.Object, offset: int, length: int) -> bool:
        self._next_number = max(self._next_number, json.integer(record, "next") or 0)
        if isinstance(record.get("tag"), str) and len(self.all) < _SLOTS:
            job = Job(changed_ms=self._board.kernel.uptime_ms)
            vars(job).update({name: json.text(record, name) for name in _TEXTS})
            vars(job).update({name: json.integer(record, name) or 0 for name in _NUMBERS})
            job.attach = [json.text(name) for name in json.items(record, "attach")]
            self.all.append(job)
        return True

    def _save(self) -> bool:
        stored = (*_TEXTS, *_NUMBERS, "attach")
        records = [{name: getattr(job, name) for name in stored} for job in self.all]
        return self._is_whole and self._journal.rewrite([*records, {"next": self._next_number}])
