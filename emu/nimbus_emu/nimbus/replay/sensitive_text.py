"""Finds what is private by its shape alone: keys, e-mail addresses, usernames and phone numbers."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from phonenumbers import Leniency, PhoneNumberMatcher

Kind = Literal["key", "email", "handle", "phone", "id"]


class Found(NamedTuple):
    kind: Kind
    start: int
    end: int


_KEY = re.compile(
    r"""
    (?P<pem>-----BEGIN[A-Z ]*PRIVATE\ KEY-----[\s\S]*?(?:-----END[A-Z ]*-----|\Z))
    | (?<![0-9])(?P<bot_token>[0-9]{6,16}(?::|%3A)[\w-]{30,})
    | (?<![A-Za-z0-9])(?:
        (?P<prefixed>
            (?:sk|pk|rk|gsk|xai|pplx|tvly|hf|gh[pousr]|github_pat|glpat|xox[a-z])[-_]
            (?=[\w-]{0,200}[0-9A-Z]|[a-z]{20})[\w-]{16,})
        | (?P<cloud>AIza[\w-]{30,}|A[KS]IA[0-9A-Z]{16})
        | (?P<jwt>eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]*)
        | (?P<random>(?=[A-Za-z]*[0-9])(?=[0-9]*[A-Za-z])[A-Za-z0-9]{32,})
    )
    | ://[^\s/:@]{1,100}:(?P<in_address>[^\s/@]{1,200})@
    | \b(?:t|telegram)\.me/(?:joinchat/|\+)(?P<invitation>[\w-]{4,})
    """,
    re.VERBOSE | re.ASCII,
)
# The value must look unlike a word, so that `the key is under the mat` stays.
_ANNOUNCED_KEY = re.compile(
    r"""
    (?:(?:(?<![a-z])key|apikey|token|secret|pass(?:word|wd|phrase))["']?
        (?:\ is:?\ |\ ?[:=]\ ?) | bearer\ )
    ["'`]?(?![0-9]{4}-[0-9]{2}-[0-9]{2})
    (?P<value>(?=[^\s"'`]{0,200}[0-9])[^\s"'`&]{5,200}[^\s"'`&.,;)])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_EMAIL = re.compile(
    r"(?<![\w.+%-])(?P<address>[\w.+%-]{1,64}@(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24})"
)
_HANDLE = re.compile(
    r"(?:(?<![\w@])@|@(?=\w{1,29}(?i:bot)\b)|\b(?:t|telegram)\.me/(?:addstickers/|(?!joinchat/)))"
    r"(?P<handle>[A-Za-z]\w{3,31})",
    re.ASCII,
)
_ID = re.compile(
    r"\b(?:user|chat)(?:\?|[_ ])?id[\"']?(?: is | ?[:=] ?| )-?(?P<id>[0-9]{5,19})\b", re.IGNORECASE
)
_NATIONAL_PHONE = re.compile(
    r"""
    (?<![\w.,/:$€£\#=-])
    (?![0-9]{1,2}[./-][0-9]{1,2}[./-](?:[0-9]{4}|[0-9]{2}\b(?![./-])))  # a date
    (?P<number>
        (?:[0-9][ -]?)?\([0-9]{2,5}\)[ -]?[0-9]{3,4}[ -]?[0-9]{2,4}(?:[ -][0-9]{2})?
        | (?:1[ .-])?[0-9]{3}[ .-][0-9]{3}[ .-][0-9]{4}
        | (?:[78][ -])?[0-9]{3}[ -][0-9]{3}-[0-9]{2}-[0-9]{2}
        | [78]\ [0-9]{3}\ [0-9]{3}\ [0-9]{2}\ [0-9]{2}
        | (?=(?:[ ./-]?[0-9]){10})0{1,2}[1-9][0-9]{0,3}(?:[ ./-]?[0-9]{2}[0-9]?){3,5}
    )
    (?!\w|[.,:][0-9])
    """,
    re.VERBOSE,
)
_ANNOUNCED_PHONE = re.compile(
    r"\b(?:(?:tele)?phone|tel|mobile|cell|whatsapp|call|dial|my number|телефон)\b"
    r"(?:[ .:]{1,3}(?:number|no|is|me|him|her|us|on|at)\b){0,3}[ .:]{1,3}"
    r"(?![0-9]{4}-[0-9]{2}-|[0-9]{1,2}-[0-9]{1,2}-[0-9]{4})"
    r"(?P<number>[0-9](?:[ -]?[0-9]){6,13})(?!\w|[.,:][0-9])",
    re.IGNORECASE,
)
# Most texts hold nothing private, and these cheap signs spare them the searches above.
_KEY_SIGN = re.compile(r"://|\.me/|-----BEGIN|eyJ|[\w-]{19}", re.ASCII)
_KEY_WORD = re.compile("key|token|secret|pass|bearer")
_DIGIT, _TWO_DIGITS = re.compile("[0-9]"), re.compile("[0-9]{2}")
_ID_DIGITS_MIN, _PHONE_DIGITS_MIN = 5, 7
_SIGNED_AMOUNT = re.compile(r"\+[0-9]+[.,][0-9]{1,2}(?![0-9]|\.[0-9])")
_INTERNATIONAL = re.compile(r"\+ ?\(?[0-9]")


def _matches(kind: Kind, pattern: re.Pattern[str], text: str) -> Iterator[Found]:
    return (Found(kind, *match.span(match.lastgroup or 0)) for match in pattern.finditer(text))


def find_sensitive(text: str) -> Iterator[Found]:
    """They may overlap; the surer kinds come first."""
    digits = len(_DIGIT.findall(text))
    if _KEY_SIGN.search(text):
        yield from _matches("key", _KEY, text)
    if digits and _KEY_WORD.search(text.casefold()):
        yield from _matches("key", _ANNOUNCED_KEY, text)
    if "@" in text:
        yield from _matches("email", _EMAIL, text)
    if "@" in text or ".me/" in text:
        yield from _matches("handle", _HANDLE, text)
    if digits < 2 or not _TWO_DIGITS.search(text):
        return
    if digits >= _ID_DIGITS_MIN:
        yield from _matches("id", _ID, text)
    if "+" in text and _INTERNATIONAL.search(text):
        for match in PhoneNumberMatcher(text, None, Leniency.POSSIBLE):
            if not _SIGNED_AMOUNT.match(text, match.start):
                yield Found("phone", match.start, match.end)
    if digits >= _PHONE_DIGITS_MIN:
        yield from _matches("phone", _NATIONAL_PHONE, text)
        yield from _matches("phone", _ANNOUNCED_PHONE, text)
