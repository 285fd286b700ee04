"""`repeat`."""

from pydantic import Field

from nimbus_emu.bench.verb import Verb
from nimbus_emu.errors import Location
from nimbus_emu.language.step import Step, numbered
from nimbus_emu.language.values import Node


class Repeat(Node):
    times: int = Field(ge=1, le=1_000_000)
    """The number of rounds."""
    steps: list[Step] = Field(min_length=1)
    """The steps of one round. `{n}` in their texts becomes the round's number, from 1."""


class RepeatVerb(Verb):
    """Runs its steps several times."""

    NAME, BODY = "repeat", Repeat

    @classmethod
    def children(cls, body: Repeat) -> list[Step]:
        return body.steps

    @classmethod
    def rounds(cls, body: Repeat) -> int:
        return body.times

    def run(self, body: Repeat, at: Location) -> None:
        for number in range(1, body.times + 1):
            for index, inner in enumerate(body.steps):
                self.runner.step(numbered(inner, number), (*at, "steps", index))
