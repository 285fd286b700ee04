"""What a device holds for its owner, read over HTTP."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, Self
from urllib.parse import quote

from nimbus_emu.bench.checks import show
from nimbus_emu.bench.holdings import Holdings
from nimbus_emu.errors import CheckFailed
from nimbus_emu.language.values import SECOND
from nimbus_emu.nimbus.rig import NimbusRig
from nimbus_emu.nimbus.tool_calls import post_call, tool_answer
from nimbus_emu.wire.http import Request

_FACT_PAGE = 200
# Six in a row may each take their half hour.
_JOB_MINUTES = 200


def _get(bench: NimbusRig, target: str) -> Any:
    response = bench.request(Request("GET", target, bench.authorisation()))
    if not response or response.status != 200 or not isinstance(response.data, dict):
        raise CheckFailed(f"GET {target} answers {response.text if response else 'nothing'}")
    return response.data


def _facts(bench: NimbusRig, route: str) -> Iterator[dict[str, Any]]:
    offset = 0
    while page := _get(bench, f"{route}?limit={_FACT_PAGE}&offset={offset}")["entries"]:
        yield from page
        if len(page) < _FACT_PAGE:
            return
        offset += len(page)


def _has_cortex(bench: NimbusRig) -> bool:
    # A user's older copy of the firmware has no such route.
    response = bench.request(Request("GET", "/api/cortex", bench.authorisation()))
    return bool(response and response.status == 200 and response.data["settings"]["cortexOn"])


def _claims_of(fact: dict[str, Any], has_cortex: bool) -> list[str]:
    """When the cortex merges facts or notes a fault depends on timing, and loses nothing."""
    if not has_cortex:
        return [fact["content"]]
    is_its_note = (fact["source"], fact["type"]) == ("cortex", "observation")
    return [] if is_its_note else fact["content"].split("; ")


def _messages(bench: NimbusRig) -> Iterator[str]:
    cursor = ""
    while True:
        page = _get(bench, f"/api/mem/episodic?kind=message&limit=100{cursor}")
        yield from (
            f"{row['role']}: {row['text']}" for row in page["messages"] if row["channel"] != "agent"
        )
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


def _on_the_shelves(bench: NimbusRig) -> Iterator[tuple[str, Any]]:
    for skill in _get(bench, "/api/skills/list")["skills"]:
        yield f"skill {skill['id']}", _get(bench, f"/api/skills/get?id={skill['id']}")
    listing = tool_answer(post_call(bench, "files.list", {}))
    if not listing or listing.is_error:
        raise CheckFailed(f"files.list answers {show(listing and listing.text)}")
    for file in json.loads(listing.text)["files"]:
        # A fault may cost a sub-agent its result, and its chat is told so.
        if "-job" not in file["name"]:
            yield f"file {file['project']}/{file['name']}", file["bytes"]


class NimbusHoldings(Holdings):
    @classmethod
    def read(cls, bench: NimbusRig, chat_sessions: Iterable[str] = ()) -> Self:
        orch = _get(bench, "/api/orch")
        items = {
            "running memory": orch["mem"],
            "directive": orch["directive"],
            "scratchpad": _get(bench, "/api/mem/scratchpad"),
            **_get(bench, "/api/mem/config"),
        }
        has_cortex = _has_cortex(bench)
        has_card = _get(bench, "/api/mem/stats")["sdPresent"]
        for fact in _facts(bench, "/api/mem/archive") if has_card else ():
            items[f"fact {show(fact['content'])}"] = "archived"
        for fact in _facts(bench, "/api/mem/vector"):
            for content in _claims_of(fact, has_cortex):
                items[f"fact {show(content)}"] = "pinned" if fact["permanent"] else "stored"
        items |= _on_the_shelves(bench) if has_card else ()
        # The journal forgets a sub-agent after a while, but its transcript stays.
        sessions = _get(bench, "/api/sessions")["sessions"]
        items |= {each["id"]: "run" for each in sessions if each["channel"] == "agent"}
        exchanges = (each for session in chat_sessions for each in _exchanges(bench, session))
        return cls(items, Counter([*_messages(bench), *exchanges]))
