"""Replaces what is private in texts, each thing always by the same stand-in."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from nimbus_emu.nimbus.replay.known_phrases import KnownPhrases
from nimbus_emu.nimbus.replay.sensitive_text import Kind, find_sensitive

_FORMS = {
    "person": "person-{}",
    "name": "name-{}",
    "handle": "user_{}",
    "id": "9{:09}",
    # No country has the code 999, and no mail goes to .invalid.
    "phone": "+999 {:07}",
    "email": "mail-{}@example.invalid",
    "key": "redacted-key-{}",
}
_NAMING_KINDS = ("person", "name", "handle", "id")
# Display names hold these, but alone they name nobody.
_ORDINARY_WORDS = re.compile(
    "a|i|an|the|and|or|of|in|on|at|to|for|from|with|is|it|me|my|we|you|no|not|yes|ok|hi|hello|so|do"
    "|mr|mrs|ms|dr|de|la|le|van|von|der|bot|user|test|chat|group|deleted|account|null|true|false",
    re.IGNORECASE,
)
# Names that are also everyday words count only with their capital.
_EVERYDAY_NAMES = re.compile(
    "will|may|mark|bill|max|rose|grace|hope|joy|art|pat|rob|sue|ray|dawn|jack|frank|guy|rich|page"
    "|april|june|summer|sky|brown|green|white|black|gray|young|long|little|king|park|hall|cook|day"
    "|price|wood|hill|stone|field|real|other|home|work|office|desk|family|support|can|sun|new",
    re.IGNORECASE,
)
# A shorter number is more often an amount than an id. Starting with a digit makes the search fast.
_LONG_NUMBER = re.compile(
    r"[0-9](?<![0-9]{2})(?<![0-9][.,][0-9])[0-9]{5,}(?![0-9]|[.,][0-9]{1,2}\b)"
)
# The same number is written with and without its country and trunk prefix.
_PHONE_DIGITS = 9


class _Private(NamedTuple):
    kind: Kind | Literal["person", "name"]
    identity: str


def _person_key(person_id: int | str) -> str:
    return re.sub(r"^(?:user|chat|channel|-100(?=[0-9]{10})|-)(?=[0-9]+$)", "", str(person_id))


def _phone_key(number: str) -> str:
    return re.sub("[^0-9]", "", number)[-_PHONE_DIGITS:]


def _is_distinctive(name: str) -> bool:
    """Not a number, an initial or an ordinary word."""
    letters = "".join(filter(str.isalpha, name))
    return len(letters) > 1 and not _ORDINARY_WORDS.fullmatch(letters)


class Pseudonyms:
    """Teach it the people first. Stand-ins are numbered as they are first used."""

    def __init__(self, keeps_names: bool = False) -> None:
        """With `keeps_names`, only keys, e-mail addresses and phone numbers are replaced."""
        self._keeps_names = keeps_names
        self._phrases: KnownPhrases[_Private] = KnownPhrases()
        self._ids: set[str] = set()
        self._phones: set[str] = set()
        self._secrets: list[str] = []
        self._numbers: dict[str, dict[str, int]] = defaultdict(dict)

    def learn_person(self, id: int | str, *names: str | None) -> None:
        """Hides the id, each name and each word of it. A username may come with its @."""
        person = _Private("person", _person_key(id))
        self.learn_id(id)
        for name in filter(None, names):
            if name.startswith("@") or re.fullmatch(r"\w+_\w+", name):
                self._learn_phrase(name, _Private("handle", name.removeprefix("@").lower()))
                continue
            for phrase in (name, *re.split(r"[\s,|/()-]+", name)):
                self._learn_phrase(phrase, person)

    def learn_name(self, name: str) -> None:
        """Hides a name only as a whole: for groups, bots and contacts, such as `Pizza Place`."""
        if _is_distinctive(name):
            self._phrases.add(name, _Private("name", name), in_any_case=" " in name.strip())

    def learn_id(self, id: int | str) -> None:
        self._ids.add(_person_key(id))

    def learn_phone(self, number: str) -> None:
        """Hides it even where it is written as bare digits."""
        self._phones.add(_phone_key(number))

    def learn_secret(self, secret: str) -> None:
        """Hides it wherever it occurs, whatever its shape."""
        if secret and secret not in self._secrets:
            self._secrets.append(secret)
            self._secrets.sort(key=len, reverse=True)

    def name_of(self, id: int | str) -> str:
        return self._stand_in(_Private("person", _person_key(id)))

    def scrub(self, text: str) -> str:
        taken, spans = bytearray(len(text)), []
        for start, end, private in self._private_spans(text):
            is_kept = self._keeps_names and private.kind in _NAMING_KINDS
            if not is_kept and taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                spans.append((start, end, private))
        if not spans:
            return text
        parts, done = [], 0
        for start, end, private in sorted(spans):
            parts += [text[done:start], self._stand_in(private)]
            done = end
        return "".join([*parts, text[done:]])

    def _learn_phrase(self, phrase: str, private: _Private) -> None:
        if _is_distinctive(phrase):
            words = phrase.removeprefix("@").split()
            is_everyday = len(phrase) < 3 or all(map(_EVERYDAY_NAMES.fullmatch, words))
            spelled = phrase.title() if is_everyday else phrase
            self._phrases.add(spelled, private, in_any_case=not is_everyday)

    def _stand_in(self, private: _Private) -> str:
        numbers = self._numbers[private.kind]
        return _FORMS[private.kind].format(numbers.setdefault(private.identity, len(numbers) + 1))

    def _private_spans(self, text: str) -> Iterator[tuple[int, int, _Private]]:
        """Of two that overlap, the first counts."""
        for secret in self._secrets:
            for match in re.finditer(re.escape(secret), text):
                yield *match.span(), _Private("key", secret)
        for kind, start, end in find_sensitive(text):
            yield start, end, self._remember(kind, text[start:end])
        for match in _LONG_NUMBER.finditer(text):
            key = _person_key(f"-{match[0]}")
            if key in self._ids:
                yield *match.span(), _Private("id", key)
            elif _phone_key(match[0]) in self._phones:
                yield *match.span(), _Private("phone", _phone_key(match[0]))
        yield from self._phrases.find(text)

    def _remember(self, kind: Kind, value: str) -> _Private:
        """A later text may repeat it without the words that gave it away."""
        if kind == "phone":
            private = _Private(kind, _phone_key(value))
            self.learn_phone(value)
        elif kind == "id":
            private = _Private(kind, _person_key(f"-{value}"))
            self.learn_id(private.identity)
        else:
            private = _Private(kind, value if kind == "key" else value.lower())
        if kind in ("key", "phone") and sum(map(str.isalnum, value)) > 5:
            self._phrases.add(value, private, in_any_case=False)
        return private
