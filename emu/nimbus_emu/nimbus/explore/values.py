"""Texts and values that tend to break parsers, caps and stores."""

from random import Random
from typing import Any

# Few words, so that facts are often recalled and often duplicates.
_WORDS = ("kettle", "teal", "bike", "garden", "Monday", "cat", "Zoë", "日本語")
_AWKWARD = (
    *('"', "\\", "\\n", "\\u0041", "%s%n", "%41", "&a=b+c", "<b>", "*_`[", "{}", "{0}", "../"),
    *("\n", "\r\n", "\n\n", "\t", "  ", "\x01", "\x0b", "\x1b[31m", "\x1f", "\x7f", "\x85"),
    *("\xa0", "\u2028", "\u3000", "\ufeff", "\u202e", "e\u0301", "İß", "ÉÀ", "😀", "👩‍👩‍👧", "٣"),
    *("/start", "null", "-1", "007", "## DIRECTIVE", "[MEMORY RESULTS]", "REPLY len=9"),
    *("Guru Meditation Error", "rst:0x1 (POWERON)", "READY mode=1"),
)
_CAPS = (15, 24, 160, 240, 400, 1200, 1500, 3000, 4096)
_NUMBERS = (0, 1, 2, 3, -1, 0.5, 0.04, 0.999, 1.5, -0.25, 255, 256, 5000, 2**31, 2**32 + 1, 2**63)
IDS = ("m1", "m2", "m3", "1", "m0", "m-1", "m01", "m99999999999999999999", "")


def text(rng: Random) -> str:
    roll = rng.random()
    if roll < 0.05:
        # The odd start makes any even byte limit fall inside a character.
        return "aaa"[: rng.choice((1, 3))] + "😀" * 1100
    if roll < 0.12:
        # A character of several bytes that lies across a cap.
        return "a" * (rng.choice(_CAPS) - rng.randint(0, 3)) + rng.choice("é日😀 ") + "z"
    if roll < 0.16:
        return rng.choice(("é", "😀", "tea ", '"', "a\n")) * rng.choice(_CAPS)
    if roll < 0.2:
        return rng.choice(("", " ", *_AWKWARD))
    pieces = _WORDS if roll < 0.55 else _WORDS * 4 + _AWKWARD
    return " ".join(rng.choices(pieces, k=rng.randint(1, 4)))


def number(rng: Random) -> float:
    return rng.choice(_NUMBERS)


def anything(rng: Random) -> Any:
    """Most likely of the wrong type."""
    return rng.choice(
        (None, True, False, number(rng), str(number(rng)), text(rng), [], {}, [1, "a"], {"a": [{}]})
    )


def fitting(rng: Random, schema: dict[str, Any], name: str = "") -> Any:
    """A value of that JSON Schema, with some of each object's properties."""
    if "anyOf" in schema:
        return fitting(rng, rng.choice(schema["anyOf"]))
    if "enum" in schema:
        return rng.choice(schema["enum"])
    kind = schema["type"] if isinstance(schema["type"], str) else schema["type"][0]
    if kind == "object":
        return {
            key: fitting(rng, part, key)
            for key, part in schema.get("properties", {}).items()
            if key in ("type", "op", "action", "content", "query", "value") or rng.random() < 0.45
        }
    if kind == "array":
        return [fitting(rng, schema["items"]) for _ in range(rng.choice((0, 1, 1, 1, 2, 2, 9)))]
    if kind == "string":
        return rng.choice(IDS) if name == "id" else text(rng)
    if kind == "boolean":
        return rng.random() < 0.5
    return int(number(rng)) if kind == "integer" else number(rng)


def spoiled(rng: Random, value: Any) -> Any:
    """A copy in which one part is missing or replaced."""
    if not value or not isinstance(value, dict | list) or rng.random() < 0.1:
        return anything(rng)
    copy: Any = value.copy()
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.25:
        del copy[key]
    else:
        copy[key] = spoiled(rng, copy[key])
    return copy


def garbled(rng: Random, json_text: str) -> str:
    """JSON that is cut short, wrapped, or has a stray token."""
    at = rng.randrange(len(json_text))
    stray = rng.choice(("\\ud800", "\\u0000", "\\", '"', ",", "1e999", "-", "[" * 30, "\n", "\t"))
    return rng.choice(
        (
            json_text[: at + 1],
            json_text[:at] + stray + json_text[at:],
            json_text[:at] + stray + json_text[at:],
            f"```json\n{json_text}\n```",
            f"\ufeff{json_text}",
            f"{json_text} and more",
            f'{json_text[:-1]}, "reply": "again"}}',
        )
    )
