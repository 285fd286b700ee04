"""A step: one of the registered verbs, with a name and an `expect` beside it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar

from pydantic import BaseModel, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from nimbus_emu.language.expect import Expect, no_expectation
from nimbus_emu.language.open_node import Key, OpenNode, attribute_of
from nimbus_emu.language.values import Node, Text, problem

_WOKWI_PART_STEPS = ("set-control", "expect-pin", "expect-chip-output", "take-screenshot", "touch")


class VerbKey(Key):
    """What can be said of a verb's step without running it."""

    KIND = "verb"
    # The capabilities without which a scenario that has such a step is skipped.
    NEEDS: ClassVar[tuple[str, ...]] = ()
    # Whether its result is a reading, which may stand in `probes`.
    CAN_PROBE: ClassVar[bool] = False

    @classmethod
    def needs(cls, body: Any) -> Iterable[str]:
        """For a verb whose needs depend on its step."""
        return cls.NEEDS

    @classmethod
    def children(cls, body: Any) -> Sequence["Step"]:
        return ()

    @classmethod
    def rounds(cls, body: Any) -> int | None:
        """For a verb that does nothing but run its children, how often it does."""
        return None


def _has_checks(verb: type[VerbKey]) -> bool:
    is_mapping = isinstance(verb.BODY, type) and issubclass(verb.BODY, Node)
    return is_mapping and "expect" in verb.BODY.valid_keys()


class Step(OpenNode):
    KEYS = VerbKey

    name: Text | None = None
    """A label for the reader."""
    expect: Expect = Field(default_factory=no_expectation)
    """What must happen. Use it for steps whose value is no mapping, such as `wait`."""
    kind: SkipJsonSchema[Any] = Field(default=None, exclude=True)

    @property
    def verb(self) -> str:
        return attribute_of(self.kind.NAME)

    @property
    def body(self) -> Any:
        return (self.__pydantic_extra__ or {}).get(self.verb)

    @property
    def children(self) -> Sequence["Step"]:
        children: Sequence[Step] = self.kind.children(self.body)
        return children

    @property
    def rounds(self) -> int | None:
        rounds: int | None = self.kind.rounds(self.body)
        return rounds

    @property
    def expectations(self) -> list[Expect]:
        """The one beside its verb, and any inside it."""
        inside = getattr(self.body, "expect", None)
        return [self.expect, inside] if isinstance(inside, Expect) else [self.expect]

    def expects(self, crash_kind: str) -> bool:
        crashes = (each.crash for each in self.expectations)
        return any(crash and crash.kind == crash_kind for crash in crashes) or any(
            child.expects(crash_kind) for child in self.children
        )

    @classmethod
    def valid_keys(cls) -> list[str]:
        return [key for key in super().valid_keys() if key != "kind"]

    @classmethod
    def read_keys(cls, data: dict[str, Any]) -> dict[str, Any]:
        verbs = cls.registered()
        written = [name for name in data if name in verbs]
        if len(written) > 1:
            raise problem(f"`{written[0]}` and `{written[1]}` are two steps; start each with `- `")
        if not written:
            raise problem(f"a step needs one of {', '.join(verbs)}")
        name, checks = written[0], data.get("expect")
        if data[name] is None:
            raise problem(f"`{name}` is empty; indent its keys below it", name)
        general = Expect.valid_keys()
        if isinstance(checks, dict) and checks.keys() - general and _has_checks(verbs[name]):
            advice = f"indent this `expect` to stand inside `{name}`"
            raise problem(f"{advice}; beside it, it takes only {', '.join(general)}", "expect")
        return {**super().read_keys(data), "kind": verbs[name]}

    @model_validator(mode="before")
    @classmethod
    def _refuse_parts(cls, data: Any) -> Any:
        for key in _WOKWI_PART_STEPS if isinstance(data, dict) else ():
            if key in data and key not in cls.registered():
                raise problem(f"`{key}` needs Wokwi's simulated parts; this board has none", key)
        return data


def all_steps(steps: Sequence[Step]) -> Iterator[Step]:
    """With the nested ones."""
    for step in steps:
        yield step
        yield from all_steps(step.children)


def numbered(value: Any, number: int) -> Any:
    """A copy of a step with `{n}` filled in."""
    if isinstance(value, str):
        return value.replace("{n}", str(number))
    if isinstance(value, list):
        return [numbered(item, number) for item in value]
    if isinstance(value, dict):
        return {key: numbered(item, number) for key, item in value.items()}
    if isinstance(value, BaseModel):
        fields = {name: getattr(value, name) for name in value.model_fields_set}
        return value.model_copy(update=numbered(fields, number))
    return value
