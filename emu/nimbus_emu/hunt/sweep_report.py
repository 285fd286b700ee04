"""What a sweep prints, and its JSON."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from nimbus_emu.hunt.causes import Failure, by_cause, cause_of
from nimbus_emu.hunt.survey import Survey
from nimbus_emu.hunt.sweep import Trial, Verdict
from nimbus_emu.targets.options import Choice, flag_of

_FRAMES_SHOWN = 6
_PROBLEMS_SHOWN = 5


def problem_lines(trial: Trial, verdict: Verdict) -> list[str]:
    rest = len(verdict.problems) - _PROBLEMS_SHOWN
    problems = verdict.problems[:_PROBLEMS_SHOWN] + [f"… and {rest:,} more"] * (rest > 0)
    lines = [line for problem in problems for line in problem.splitlines()]
    return [*lines, *(f"  in {frame}" for frame in trial.frames[:_FRAMES_SHOWN])]


@dataclass
class SweepReport:
    kind: str
    choice: Choice
    surveys: Sequence[Survey]
    # How many points were chosen, before a sample or a shard was taken.
    chosen: int
    results: Sequence[Failure]

    @property
    def failures(self) -> list[Failure]:
        return [(trial, verdict) for trial, verdict in self.results if verdict.problems]

    @property
    def tried(self) -> list[Verdict]:
        return [verdict for _, verdict in self.results if verdict.victim]

    def failure_lines(self, shows_log: bool) -> list[str]:
        lines = []
        for cause, group in by_cause(self.failures).items():
            trial, verdict = group[0]
            lines += [f"FAILED {len(group):,} point(s): {cause}"]
            lines += [f"  {verdict.path} at {verdict.point} ({verdict.victim or 'no fault'})"]
            lines += [f"  {line}" for line in problem_lines(trial, verdict)]
            lines += [
                verdict.log if shows_log else f"  {replay_command(self.kind, trial, self.choice)}"
            ]
        return lines

    def summary(self) -> str:
        in_tls = sum(verdict.point.counter.endswith(".tls") for verdict in self.tried)
        missed = sum(
            bool(verdict.point.number and not verdict.victim and not verdict.problems)
            for _, verdict in self.results
        )
        total = sum(each.total for each in self.surveys)
        return (
            f"{len(self.tried):,} of {self.chosen:,} points tried"
            + f" ({in_tls:,} in mbedTLS)" * bool(in_tls)
            + f", {missed:,} not reached, {len(self.failures):,} failed"
            + f"\nThey are the distinct ones among {total:,}; --every tries all."
            * (total > self.chosen)
        )

    def as_json(self) -> str:
        points = [
            {
                "path": str(verdict.path),
                "point": str(verdict.point),
                "status": _status(verdict),
                "victim": verdict.victim,
                "stack": trial.frames,
                "problems": verdict.problems,
                "cause": cause_of(trial, verdict) if verdict.problems else None,
                "replay": replay_command(self.kind, trial, self.choice),
            }
            for trial, verdict in self.results
        ]
        unread = {str(each.subject.path): each.unread for each in self.surveys if each.unread}
        head = {
            "version": 1,
            "kind": self.kind,
            "target": self.choice.name,
            "seed": self.choice.seed,
        }
        return json.dumps({**head, "unread": unread, "points": points}, indent=1) + "\n"


def _status(verdict: Verdict) -> str:
    if verdict.problems:
        return "failed"
    return "passed" if verdict.victim or not verdict.point.number else "not_reached"


def replay_command(kind: str, trial: Trial, choice: Choice) -> str:
    words = ["nimbus-emu", "sweep", kind, str(trial.subject.path), "--at", str(trial.point)]
    words += ["--target", choice.name, "--seed", str(choice.seed)]
    for name, value in asdict(choice).items():
        if value and name not in ("target", "seed"):
            for each in value if isinstance(value, tuple) else [value]:
                words += (
                    [f"--{flag_of(name)}"] if each is True else [f"--{flag_of(name)}", str(each)]
                )
    card = trial.subject.has_card
    return shlex.join(words if card is None else [*words, "--card" if card else "--no-card"])
