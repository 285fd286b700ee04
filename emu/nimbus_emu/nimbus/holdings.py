"""What a device holds for its owner, read over HTTP."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, Self
from urllib.parse import quote

from nimbus_emu.bench.checks import show
from nimbus_emu.bench.holdings import Holdings
from nimbus_emu.errors import CheckFailed
from nimbus_emu.language.values import SECOND
from nimbus_emu.nimbus.rig import NimbusRig
from nimbus_emu.nimbus.stand_ins import embedder_named
from nimbus_emu.nimbus.tool_calls import post_call, tool_answer
from nimbus_emu.plugins import current_project
from nimbus_emu.wire.http import Request

# Of a text that the device has acknowledged. It may cut a longer one to its limit.
PROMISED_CHARACTERS = 60
# What it takes for one fact said twice, less a margin for rounding.
_SAME_FACT = 0.93
# How many more messages than usual a turn can leave when it is tried again.
_PUSHED_OUT = 6
# Upkeep archives a fact of less importance.
_FORGOTTEN_BELOW = 0.05
_FACT_PAGE = 200
# Of a longer file, only its first pages and its last are compared.
_FILE_PAGES, _PAGE_BYTES = 16, 4096
_JOB_RESULT = re.compile(r".+-job[0-9]{4,}\.md")
_SETTINGS = (
    "directive",
    "provPrio",
    "subPrio",
    "orchLoop",
    "tgAllow",
    "hasTg",
    "mcpOn",
    "orchHost",
    "providers",
    "cust",
    "provTimeout",
    "sttProv",
    "ttsProv",
    "ttsOn",
    "ttsVoice",
)
# Long enough for six sub-agents that each run for 30 minutes, one after another.
_JOB_MINUTES = 200


def _get(bench: NimbusRig, target: str) -> Any:
    response = bench.request(Request("GET", target, bench.authorisation()))
    if not response or response.status != 200 or not isinstance(response.data, dict):
        raise CheckFailed(f"GET {target} answers {response.text if response else 'nothing'}")
    return response.data


def stored_facts(bench: NimbusRig, route: str = "/api/mem/vector") -> Iterator[dict[str, Any]]:
    offset = 0
    while page := _get(bench, f"{route}?limit={_FACT_PAGE}&offset={offset}")["entries"]:
        yield from page
        if len(page) < _FACT_PAGE:
            return
        offset += len(page)


def _cortex_settings(bench: NimbusRig) -> dict[str, Any]:
    # A user's older copy of the firmware has no such route.
    response = bench.request(Request("GET", "/api/cortex", bench.authorisation()))
    return dict(response.data["settings"]) if response and response.status == 200 else {}


def _claims_of(fact: dict[str, Any], has_cortex: bool) -> list[str]:
    """When the cortex merges facts or notes a fault depends on timing, and loses nothing."""
    if not has_cortex:
        return [fact["content"]]
    is_its_note = (fact["source"], fact["type"]) == ("cortex", "observation")
    return [] if is_its_note else fact["content"].split("; ")


def stored_messages(bench: NimbusRig) -> Iterator[str]:
    """Newest first."""
    cursor = ""
    while True:
        page = _get(bench, f"/api/mem/episodic?kind=message&limit=100{cursor}")
        rows = sorted(page["messages"], key=lambda row: -row["id"])
        yield from (f"{row['role']}: {row['text']}" for row in rows if row["channel"] != "agent")
        if not page["olderExists"]:
            return
        cursor = f"&before={quote(str(page['nextBefore']))}"


def _exchanges(bench: NimbusRig, session: str) -> Iterator[str]:
    target = f"/sessions/{quote(session, safe='')}/history?limit=100"
    response = bench.request(Request("GET", target, bench.authorisation()))
    if not response or response.status != 404:
        for episode in _get(bench, target)["episodes"]:
            yield f"{session}: {episode['user_message']}: {episode['ai_response']}"


def wait_for_sub_agents(bench: NimbusRig) -> None:
    for _ in range(_JOB_MINUTES):
        jobs = _get(bench, "/api/orch")["jobs"]
        if not any(job["pending"] or job["state"] in ("queued", "running") for job in jobs):
            return
        bench.timeline.sleep(60 * SECOND)
    raise CheckFailed("a sub-agent never comes to an end")


def _call(bench: NimbusRig, tool: str, arguments: dict[str, Any]) -> Any:
    answer = tool_answer(post_call(bench, tool, arguments))
    if not answer or answer.is_error:
        raise CheckFailed(f"{tool} answers {show(answer and answer.text)}")
    return json.loads(answer.text)


def _content(bench: NimbusRig, file: dict[str, Any]) -> str:
    name, size = {key: file[key] for key in ("project", "name")}, file["bytes"]
    starts = range(0, size, _PAGE_BYTES)
    starts_read = sorted({*starts[:_FILE_PAGES], *starts[-1:]})
    pages = (_call(bench, "files.read", {**name, "offset": at})["text"] for at in starts_read)
    return f"{size} bytes: {''.join(pages)}"


def _on_the_shelves(bench: NimbusRig, has_mcp: bool) -> Iterator[tuple[str, Any]]:
    for skill in _get(bench, "/api/skills/list")["skills"]:
        yield f"skill {skill['id']}", _get(bench, f"/api/skills/get?id={skill['id']}")
    for file in _call(bench, "files.list", {})["files"] if has_mcp else ():
        # A fault may cost a sub-agent its result, and its chat is told so.
        if not _JOB_RESULT.fullmatch(file["name"]) or _is_seeded(bench, file):
            yield f"file {file['project']}/{file['name']}", _content(bench, file)


def _is_seeded(bench: NimbusRig, file: dict[str, Any]) -> bool:
    return f"{file['project']}/{file['name']}" in bench.device.files


def _state_of(fact: dict[str, Any], has_cortex: bool) -> str:
    state = "pinned" if fact["permanent"] else "stored"
    return state if has_cortex else f"{state} as {fact.get('type', 'fact')} of {fact['space']}"


def _is_due(fact: dict[str, Any], hour: int) -> bool:
    """Whether upkeep may archive it when it next runs, as it does at every start."""
    is_old = fact["ttlHours"] >= 0 and 0 < fact["tsHours"] <= hour - fact["ttlHours"]
    is_protected = fact["permanent"] or fact["creator"]
    return not is_protected and (is_old or fact["importance"] < _FORGOTTEN_BELOW)


@dataclass
class NimbusHoldings(Holdings):
    facts: list[str] = field(default_factory=list, compare=False)
    embedder: Literal["words", "minilm"] = "words"
    # A full store drops its weakest fact, and a history without a card its oldest messages.
    is_full_of_facts: bool = False
    is_full_of_messages: bool = False

    def lost_messages(self, expected: Counter[str]) -> Iterable[str]:
        oldest = [*expected][-_PUSHED_OUT:] if self.is_full_of_messages else []
        return [each for each in super().lost_messages(expected) if each not in oldest]

    def mentions(self, text: str) -> bool:
        if super().mentions(text) or self.is_full_of_facts:
            return True
        embed = embedder_named(self.embedder)
        return any(
            embed(text, 256) @ embed(each[: len(text)], 256) > _SAME_FACT for each in self.facts
        )

    @classmethod
    def read(cls, bench: NimbusRig, chat_sessions: Iterable[str] = ()) -> Self:
        orch = _get(bench, "/api/orch")
        items = {
            "running memory": orch["mem"],
            **{name: orch.get(name) for name in _SETTINGS},
            "scratchpad": _get(bench, "/api/mem/scratchpad"),
            **_get(bench, "/api/mem/config"),
        }
        items |= _cortex_settings(bench)
        embedding = _get(bench, "/api/mem/embedcfg")
        items["embedding"] = embedding["model"], embedding["dims"]
        preferences = _get(bench, "/api/state")["device"]["config"] or {}
        items |= {f"the preference {name}": value for name, value in preferences.items()}
        has_cortex = bool(items.get("cortexOn"))
        has_card = _get(bench, "/api/mem/stats")["sdPresent"]
        for fact in stored_facts(bench, "/api/mem/archive") if has_card else ():
            items[f"fact {show(fact['content'])}"] = "archived"
        facts = [*stored_facts(bench)]
        hour = bench.date() // 3600
        for fact in facts:
            state = "archived" if has_card and _is_due(fact, hour) else _state_of(fact, has_cortex)
            items |= {f"fact {show(content)}": state for content in _claims_of(fact, has_cortex)}
        items |= _on_the_shelves(bench, orch["mcpOn"]) if has_card else ()
        # The journal forgets a sub-agent after a while, but its transcript stays.
        sessions = _get(bench, "/api/sessions")["sessions"]
        items |= {each["id"]: "run" for each in sessions if each["channel"] == "agent"}
        items |= {job["tag"]: "run" for job in orch["jobs"] if job["state"] != "cancelled"}
        exchanges = (each for session in chat_sessions for each in _exchanges(bench, session))
        history = [*stored_messages(bench)]
        return cls(
            items,
            Counter([*exchanges, *history]),
            [each["content"] for each in facts],
            bench.device.embedder,
            len(facts) >= items["max_vectors"],
            not has_card
            and len(history) >= current_project().limit("flash_history_rows") - _PUSHED_OUT,
        )
