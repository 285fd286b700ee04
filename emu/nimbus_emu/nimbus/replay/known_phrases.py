"""Finds known names in a text, at a cost that does not grow with how many are known."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Generic, TypeVar

Meaning = TypeVar("Meaning")

# Scripts without spaces, where a name can start at any character.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Accents and vowel signs, which \w leaves out.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff"
_WORD = re.compile(rf"[{_UNSPACED}]|[0-9]+|(?:[^\W_0-9{_UNSPACED}]|[{_MARKS}])+")
# The same for ASCII in lower case, and several times faster.
_ASCII_WORD = re.compile("[a-z]+|[0-9]+")
_WORDS_MAX = 64


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", " ".join(text.split())).casefold()


_folded_word = lru_cache(maxsize=4096)(_folded)


class KnownPhrases(Generic[Meaning]):
    def __init__(self) -> None:
        self._in_any_case: dict[str, Meaning] = {}
        self._as_spelled: dict[str, Meaning] = {}
        # How many words the phrases have that start with a word.
        self._lengths: dict[str, set[int]] = {}

    def add(self, phrase: str, meaning: Meaning, in_any_case: bool) -> None:
        """The first meaning of a phrase stays. Symbols around it are no part of it."""
        words = list(islice(_WORD.finditer(phrase), _WORDS_MAX))
        if not words:
            return
        phrase = phrase[words[0].start() : words[-1].end()]
        self._lengths.setdefault(_folded(words[0][0]), set()).add(len(words))
        if in_any_case:
            self._in_any_case.setdefault(_folded(phrase), meaning)
        else:
            self._as_spelled.setdefault(phrase, meaning)

    def find(self, text: str) -> Iterator[tuple[int, int, Meaning]]:
        """The start, end and meaning of the longest phrase at each word."""
        if text.isascii() and self._lengths.keys().isdisjoint(_ASCII_WORD.findall(text.lower())):
            return
        words = list(_WORD.finditer(text))
        for index, word in enumerate(words):
            if not (lengths := self._lengths.get(_folded_word(word[0]))):
                continue
            for length in sorted(lengths, reverse=True):
                end = words[min(index + length, len(words)) - 1].end()
                phrase = text[word.start() : end]
                meaning = self._in_any_case.get(_folded(phrase)) or self._as_spelled.get(phrase)
                if meaning:
                    yield word.start(), end, meaning
                    break
