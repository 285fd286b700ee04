"""Measures the speeds in docs/reference/performance.md, through the command line as a user would.

Run `python benchmarks/speed.py [GOAL...]` on an idle Linux machine, with the `dev` extra installed.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from compileall import compile_dir
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import click

NIMBUS = (sys.executable, "-m", "nimbus_emu")
TARGETS = ("model", "native")
YARDSTICK_TEST = """
import pytest

@pytest.mark.parametrize("number", range({count}))
def test_line(dut, redirect, number):
    with redirect():
        print("ready")
    dut.expect_exact("ready")
"""


class Usage(NamedTuple):
    seconds: float
    peak_mb: float


class Figure(NamedTuple):
    name: str
    value: float
    at_most: float | None = None
    at_least: float | None = None

    @property
    def verdict(self) -> str:
        if self.at_most is not None:
            return f"at most {self.at_most:,g}: {'met' if self.value <= self.at_most else 'MISSED'}"
        if self.at_least is not None:
            is_met = self.value >= self.at_least
            return f"at least {self.at_least:,g}: {'met' if is_met else 'MISSED'}"
        return ""


def run(*command: object) -> Usage:
    log, started = Path("output.log"), time.perf_counter()
    with log.open("wb") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
        _, status, resources = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise click.ClickException(f"{command} failed:\n{log.read_text()[-2000:]}")
    return Usage(time.perf_counter() - started, resources.ru_maxrss / 1024)


def typical(*command: object, times: int = 3) -> float:
    return median(run(*command).seconds for _ in range(times))


def write(name: str, content: Any) -> Path:
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def turn(say: str) -> dict[str, Any]:
    return {"turn": {"say": say, "llm": {"reply": "Noted."}, "expect": {"reply": "Noted."}}}


def repeat(times: int, *steps: dict[str, Any]) -> dict[str, Any]:
    return {"repeat": {"times": times, "steps": steps}}


def result_of(scenario: dict[str, Any], target: str) -> dict[str, float]:
    """Its own seconds, after another scenario has paid for what is loaded on first use."""
    files = write("first.yaml", {"steps": [turn("Hello")]}), write("second.yaml", scenario)
    run(*NIMBUS, "run", *files, "--target", target, "--json", "result.json")
    result: dict[str, float] = json.loads(Path("result.json").read_text())["scenarios"][1]
    return result


@cache
def yardstick_seconds() -> float:
    one, many = (write(f"test_{n}.py", YARDSTICK_TEST.format(count=n)) for n in (1, 21))
    pytest = (sys.executable, "-m", "pytest", "-p", "no:nimbus_emu")
    return (typical(*pytest, many) - typical(*pytest, one)) / 20


def scenario_cost() -> Iterator[Figure]:
    yardstick = yardstick_seconds()
    yield Figure("One more pytest-embedded test, seconds", yardstick)
    steps = [turn("Before"), {"reboot": "power"}, turn("After")]
    files = [write(f"suite/{number}.yaml", {"steps": steps}) for number in range(51)]
    for target, goal in zip(TARGETS, (0.1, 0.4), strict=True):
        command = (*NIMBUS, "run", "--target", target)
        added = (typical(*command, *files) - typical(*command, files[0])) / 50
        yield Figure(f"One more scenario on {target}, in such tests", added / yardstick, goal)


def export_of(turns: int) -> Path:
    messages = [
        {
            "type": "message",
            "date_unixtime": str(1_777_888_800 + number * 30),
            "from": sender,
            "from_id": sender,
            "text": f"This is message {number} of a long chat about kettles and bicycles.",
        }
        for number, sender in enumerate(["user41", "user71"] * turns)
    ]
    chat = {"name": "Desk", "type": "bot_chat", "id": 71, "messages": messages}
    return write(f"export-{turns}.json", chat)


def replay() -> Iterator[Figure]:
    few, many = (run(*NIMBUS, "replay", export_of(turns)).seconds for turns in (100, 5100))
    seconds = (many - few) / 5000
    yield Figure("Replay on model, turns a second", 1 / seconds)
    yield Figure("One more replayed turn, in yardsticks", seconds / yardstick_seconds(), 0.02)


def long_chat() -> Iterator[Figure]:
    run(*NIMBUS, "import", export_of(50_000), "-o", "long.yaml")
    usage = run(*NIMBUS, "run", "long.yaml")
    yield Figure("Peak memory to run an imported chat of 50,000 turns, MB", usage.peak_mb, 200)


def scaling() -> Iterator[Figure]:
    few_turns = [repeat(10, turn("Question {n}"))]
    loads: dict[str, Callable[[int], dict[str, Any]]] = {
        "turns (2,000)": lambda by: {"steps": [repeat(200 * by, turn("Question {n}"))]},
        "vectors (5,000)": lambda by: {"device": {"memories": 500 * by}, "steps": few_turns},
        "history rows (50,000)": lambda by: {
            "device": {"history": {"days": 10 * by, "messages_per_day": 500}},
            "steps": few_turns,
        },
    }
    for name, scenario in loads.items():
        for target in TARGETS:
            small, large = (result_of(scenario(by), target)["seconds"] for by in (1, 10))
            yield Figure(f"Ten times the {name} on {target}, times as long", large / small, 12)


def day() -> Iterator[Figure]:
    result = result_of({"steps": [repeat(24, turn("Hour {n}"), {"wait": "1h"})]}, "model")
    ratio = result["device_seconds"] / result["seconds"]
    yield Figure("A day with a turn an hour on model, simulated to real", ratio, at_least=10_000)


def start() -> Iterator[Figure]:
    yield Figure("--help, seconds", typical(*NIMBUS, "--help", times=9), 0.2)


def parallel() -> Iterator[Figure]:
    one, two = (run(*NIMBUS, "run", "--target", "native", "-n", n).seconds for n in (1, 2))
    yield Figure("The shipped suite on native, seconds", one)
    yield Figure("With -n 2, times as fast", one / two, at_least=1.7)


def sweep() -> Iterator[Figure]:
    command = (*NIMBUS, "sweep", "alloc", "--target", "native", "-n", 1)
    file = write("two.yaml", {"steps": [turn("One"), turn("Two")]})
    added = typical(*command, file, "--sample", 210) - typical(*command, file, "--sample", 10)
    yield Figure(
        "One point of a two-turn scenario, in yardsticks", added / 200 / yardstick_seconds(), 0.2
    )
    every = (*NIMBUS, "sweep", "power", "--target", "native", "-n", 1, "--every")
    files = (write(f"{n}.yaml", {"steps": [repeat(n, turn("Turn {n}"))]}) for n in (10, 100))
    short, long = (run(*every, file).seconds for file in files)
    yield Figure("Every point of ten times the steps, times as long", long / short, 12)


def long_wait() -> Iterator[Figure]:
    listen = {"serial": {"timeout": "40h", "expect": {"not_contains": "Guru"}}}
    for target in TARGETS:
        wait, serial = (
            result_of({"steps": [step]}, target)["seconds"] for step in ({"wait": "40h"}, listen)
        )
        yield Figure(f"A serial step of 40 hours on {target}, against a wait", serial / wait, 1.5)


GOALS = {
    goal.__name__: goal
    for goal in (scenario_cost, replay, long_chat, scaling, day, start, parallel, sweep, long_wait)
}


@click.command(help=__doc__)
@click.argument("goals", nargs=-1, type=click.Choice(list(GOALS)))
def main(goals: tuple[str, ...]) -> None:
    # As pip does, also where PYTHONDONTWRITEBYTECODE would have every start compile again.
    for package in ("emu", "model"):
        compile_dir(Path(__file__).parents[1] / package, quiet=1)
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        run(*NIMBUS, "build", "native")
        for goal in goals or GOALS:
            for figure in GOALS[goal]():
                value = f"{figure.value:,.0f}" if figure.value >= 100 else f"{figure.value:.3g}"
                click.echo(f"{figure.name:<66}{value:>8}  {figure.verdict}".rstrip())


if __name__ == "__main__":
    main()
