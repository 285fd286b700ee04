"""How many of a query's ten nearest sentences survive int8 quantisation and the cut to 256.

Run `python benchmarks/recall.py`, with the `minilm` extra installed.
"""

import ast
import hashlib
import platform
import random
import re
import sys
import sysconfig
from collections.abc import Callable, Iterator
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray

from nimbus_emu.errors import BadInput, NimbusError
from nimbus_emu.nimbus import minilm
from nimbus_model.firmware.store.fact import cosines, quantise

Vectors = NDArray[np.float32]
# For each query, the indexes of the nearest stored sentences.
Neighbours = NDArray[np.intp]

STORED, QUERIES, NEAREST, DIMENSIONS = 5000, 500, 10, 256

# Other people's packages, and the parts of the library that distributions ship separately.
_LEFT_OUT = {
    *("site-packages", "dist-packages", "test", "tests", "idlelib", "tkinter", "turtledemo"),
    *("lib2to3", "distutils", "ensurepip"),
}
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
# Six to forty words, without the symbols of code.
_PROSE = re.compile(r"[A-Z][\w,'()-]*( [\w,;:'\"()-]+){5,39}\.", re.ASCII)


def docstrings() -> Iterator[str]:
    """The standard library's. Its files are parsed, because importing some has effects."""
    library = Path(sysconfig.get_path("stdlib"))
    for path in sorted(library.rglob("*.py")):
        if _LEFT_OUT.isdisjoint(path.relative_to(library).parts):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, _DOCUMENTED):
                    yield ast.get_docstring(node) or ""


def distinct_sentences() -> list[str]:
    """No two have the same words, so no query is also stored."""
    by_words: dict[str, str] = {}
    for docstring in docstrings():
        for paragraph in re.split(r"\n\s*\n", docstring):
            for sentence in re.split(r"(?<=\.) ", " ".join(paragraph.split())):
                if _PROSE.fullmatch(sentence):
                    by_words.setdefault(" ".join(re.findall(r"\w+", sentence.lower())), sentence)
    return sorted(by_words.values())


def resized(vectors: Vectors, dimensions: int) -> Vectors:
    return np.array([minilm.resize(vector, dimensions) for vector in vectors], np.float32)


def projected(vectors: Vectors, seed: int) -> Vectors:
    """The usual alternative to cutting: a random orthogonal projection."""
    normal = np.random.default_rng(seed).standard_normal((minilm.DIMENSIONS, DIMENSIONS))
    return resized(vectors @ np.linalg.qr(normal).Q, DIMENSIONS)


def quantise_plainly(floats: list[float]) -> bytes:
    return bytes(np.round(127 * np.array(floats)).astype(np.int8))


def nearest(similarities: Vectors | list[list[float]]) -> Neighbours:
    return np.argsort(-np.asarray(similarities), axis=1, kind="stable")[:, :NEAREST]


def search_floats(vectors: Vectors) -> Neighbours:
    return nearest(vectors[STORED:] @ vectors[:STORED].T)


def search_int8(vectors: Vectors, to_int8: Callable[[list[float]], bytes]) -> Neighbours:
    packed = [to_int8(vector.tolist()) for vector in vectors]
    return nearest([cosines(query, packed[:STORED]) for query in packed[STORED:]])


def print_recall(name: str, found: Neighbours, truth: Neighbours) -> None:
    recalls = np.array([len({*a} & {*b}) for a, b in zip(found, truth, strict=True)]) / NEAREST
    error = recalls.std(ddof=1) / np.sqrt(len(recalls))
    same_first = (found[:, 0] == truth[:, 0]).mean()
    print(
        f"  {name:<32} recall@{NEAREST} {recalls.mean():.4f} +- {error:.4f}"
        f"  worst query {recalls.min():.1f}  same first hit {same_first:.3f}"
    )


def measure(seed: int) -> None:
    model, sentences = minilm.load(), distinct_sentences()
    if len(sentences) < STORED + QUERIES:
        raise BadInput(f"this Python has only {len(sentences)} sentences; use one with its sources")
    drawn = random.Random(seed).sample(sentences, STORED + QUERIES)
    digest = hashlib.sha256("\n".join(drawn).encode()).hexdigest()[:12]
    print(
        f"Python {platform.python_version()}, seed {seed}: {STORED} stored and {QUERIES} queries "
        f"of {len(sentences)} sentences, digest {digest}"
    )
    whole = np.array([model.embed(text, minilm.DIMENSIONS) for text in drawn], np.float32)
    cut = resized(whole, DIMENSIONS)
    by_whole, by_cut = search_floats(whole), search_floats(cut)
    by_firmware = search_int8(cut, quantise)
    print(f"Against float32 at {DIMENSIONS}:")
    print_recall("the firmware's int8", by_firmware, by_cut)
    print_recall("round(127x)", search_int8(cut, quantise_plainly), by_cut)
    print(f"Against float32 at {minilm.DIMENSIONS}:")
    print_recall("float32, cut", by_cut, by_whole)
    print_recall("float32, projected", search_floats(projected(whole, seed)), by_whole)
    print_recall("the firmware's int8, cut", by_firmware, by_whole)


@click.command(help=__doc__)
@click.option("--seed", type=click.IntRange(0), default=0, help="Seeds the draw of sentences.")
def main(seed: int) -> None:
    try:
        measure(seed)
    except NimbusError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(error.exit_code)


if __name__ == "__main__":
    main()
