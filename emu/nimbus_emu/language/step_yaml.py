"""Writes steps exactly as `as_yaml` does, many times faster, for scenarios of thousands of turns.

PyYAML's emitter looks at each character in Python, and libyaml's writes every emoji as an escape.
"""

import re
from functools import lru_cache
from typing import Any

import yaml

_RESOLVERS = yaml.SafeDumper.yaml_implicit_resolvers
_KEY = re.compile(r"[a-z_]{1,64}")
_MARKED_START = re.compile(r"""[ #,\[\]{}&*!|>'"%@`]|[?-](?: |$)|---|\.\.\.|$""")
_FLOW_MARK = re.compile(r"[,?:\[\]{}]")
_ESCAPED = re.compile('["\\\\\u2028\u2029\ufeff]|[^ -~\xa0-\ud7ff\ue000-\ufffd]')


class _Unusual(Exception):
    pass


def _escape(match: re.Match[str]) -> str:
    if short := yaml.SafeDumper.ESCAPE_REPLACEMENTS.get(match[0]):
        return f"\\{short}"
    code = ord(match[0])
    if code <= 0xFF:
        return f"\\x{code:02X}"
    return f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"


def _needs_quotes(text: str, in_flow: bool) -> bool:
    return bool(
        _MARKED_START.match(text)
        or text.endswith((" ", ":"))
        or ": " in text
        or " #" in text
        or (in_flow and _FLOW_MARK.search(text))
        or any(pattern.match(text) for _, pattern in _RESOLVERS.get(text[0], ()))
    )


def _scalar(value: Any, in_flow: bool) -> str:
    if type(value) is str:
        if not value.isprintable():
            return f'"{_ESCAPED.sub(_escape, value)}"'
        return "'" + value.replace("'", "''") + "'" if _needs_quotes(value, in_flow) else value
    if value is None:
        return "null"
    if type(value) in (bool, int):
        return str(value).lower()
    raise _Unusual


@lru_cache(maxsize=256)
def _key(key: Any) -> str:
    if not isinstance(key, str) or not _KEY.fullmatch(key):
        raise _Unusual
    return _scalar(key, in_flow=True)


def _needs_a_block(value: Any) -> bool:
    return type(value) is dict or (type(value) is str and not value.isprintable())


def _block(mapping: dict[str, Any], indent: str) -> str:
    text = ""
    for key, value in mapping.items():
        text += f"{indent}{_key(key)}:"
        if type(value) is not dict:
            text += f" {_scalar(value, in_flow=False)}\n"
        elif any(map(_needs_a_block, value.values())):
            text += f"\n{_block(value, indent + '  ')}"
        else:
            pairs = [f"{_key(name)}: {_scalar(each, in_flow=True)}" for name, each in value.items()]
            text += f" {{{', '.join(pairs)}}}\n"
    return text


def simple_step(step: dict[str, Any]) -> str | None:
    """Its lines under `steps:`, if it holds only mappings, texts, integers, booleans and nulls."""
    try:
        return f"  - {_block(step, '    ')[4:]}" if step else None
    except _Unusual:
        return None
