"""A deterministic stand-in for an embedding model: texts that share words lie close together."""

import hashlib
import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

# From a text and a number of dimensions to a vector of length 1.
Embedder = Callable[[str, int], NDArray[np.float64]]

_FILLER = re.compile(
    "a|an|and|are|as|at|be|by|do|does|for|from|has|have|how|i|in|is|it|me|my|of|on|or|that|the|"
    "this|to|was|what|when|where|which|who|with|you|your"
)
_FILLER_WEIGHT = 0.25
# As with real models, unrelated texts come out faintly similar (about 0.25), never opposed.
_COMMON_WEIGHT = 0.6


@lru_cache(maxsize=4096)
def _direction(word: str, dimensions: int) -> NDArray[np.float64]:
    digest = hashlib.shake_128(word.encode(errors="replace")).digest(dimensions)
    return np.frombuffer(digest, np.uint8).astype(np.float64) - 127.5


def _unit(vector: NDArray[np.float64]) -> NDArray[np.float64]:
    length = float(np.sqrt((vector * vector).sum()))
    return vector / (length or 1)


def embed(text: str, dimensions: int) -> NDArray[np.float64]:
    total = np.zeros(dimensions)
    for word in dict.fromkeys(re.findall(r"\w+", text.casefold()) or [text]):
        total += _direction(word, dimensions) * (_FILLER_WEIGHT if _FILLER.fullmatch(word) else 1)
    return _unit(_unit(total) + _COMMON_WEIGHT * _unit(_direction("", dimensions)))
