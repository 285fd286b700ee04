"""`run --html`."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from nimbus_emu.bench.checks import WHOLE_PROMPT_HINT
from nimbus_emu.bench.suite import Result
from nimbus_emu.console.heap_owners import describe
from nimbus_emu.reports.heap_chart import duration, lay_out
from nimbus_emu.reports.overview import is_bad, tally, worst_first
from nimbus_emu.reports.plain_text import clipped, without_controls
from nimbus_emu.reports.prompt_sections import PromptSplitter
from nimbus_emu.targets.base import Backend


def _indented_json(text: str) -> str:
    try:
        return json.dumps(json.loads(text), indent=2, ensure_ascii=False)
    except (ValueError, RecursionError):
        return text


def _visible(value: object) -> object:
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return without_controls(str(value)) if is_text else value


def _without_what_is_drawn(message: str) -> str:
    """The page itself has the prompts, the serial log and the heap's owners."""
    message = message.replace(f"\n{WHOLE_PROMPT_HINT}", "")
    problem, has_tail, rest = message.rpartition("\nserial tail:\n")
    if not has_tail:
        return message
    after_tail = re.sub(r"(?m)\A(  .*\n?)*|^(Growth of the|Held at the peak)(?s:.*)", "", rest)
    return f"{problem}\n{after_tail}".rstrip()


def environment() -> Environment:
    made = Environment(
        loader=PackageLoader("nimbus_emu.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters.update(
        clipped=clipped, duration=duration, indented_json=_indented_json, grouped="{:,}".format
    )
    made.tests["bad"] = is_bad
    made.globals.update(
        describe=describe,
        without_what_is_drawn=_without_what_is_drawn,
        lay_out=lay_out,
        PromptSplitter=PromptSplitter,
    )
    return made


def html_report(results: Sequence[Result], backend: Backend, seed: int, started: datetime) -> str:
    template = environment().get_template("report.html")
    return template.render(
        results=worst_first(results),
        counts=Counter(result.status for result in results),
        tally=tally(results),
        backend=backend,
        seed=seed,
        started=f"{started.astimezone(UTC):%Y-%m-%d %H:%M} UTC",
    )
