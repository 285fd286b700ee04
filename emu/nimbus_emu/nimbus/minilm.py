"""Embeddings from all-MiniLM-L6-v2, a real model. Run as a module, it downloads the model."""

import os
import sys
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nimbus_emu.errors import TargetUnavailable

# The ONNX export of sentence-transformers/all-MiniLM-L6-v2.
REPOSITORY = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
_FOLDER_VARIABLE = "NIMBUS_MINILM"
_TOKENIZER, _WEIGHTS = "tokenizer.json", "onnx/model.onnx"
# Where sentence-transformers cuts this model's input.
_TOKENS_MAX = 256
_FOLDER_REMEDY = (
    f"set {_FOLDER_VARIABLE} to a folder with {REPOSITORY}'s {_TOKENIZER} and {_WEIGHTS}"
)


def resize(vector: NDArray[np.float64], dimensions: int) -> NDArray[np.float64]:
    """Cuts, or pads with zeros, which change no cosine. The result has length 1."""
    resized = np.pad(vector[:dimensions], (0, max(dimensions - len(vector), 0)))
    return resized / (float(np.linalg.norm(resized)) or 1)


def _from_hub(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # The cache comes first, so that only the first run needs a network.
    if isinstance(cached := try_to_load_from_cache(REPOSITORY, name), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(REPOSITORY, name))
    except Exception as error:  # The hub's errors change with its HTTP library.
        raise TargetUnavailable(
            f"the minilm embedder cannot download {REPOSITORY} ({type(error).__name__}). "
            f"Run `python -m nimbus_emu.nimbus.minilm` while online, or {_FOLDER_REMEDY}"
        ) from error


def _find(name: str, folder: str) -> Path:
    path = Path(folder).expanduser() / name if folder else _from_hub(name)
    if not path.is_file():
        raise TargetUnavailable(f"the minilm embedder needs {path}; {_FOLDER_REMEDY}")
    return path


class MiniLm:
    def __init__(self, folder: str) -> None:
        """Without a folder, the model comes from the hub."""
        # Read when onnxruntime loads. Without it, its official builds report usage.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        try:
            import onnxruntime
            from tokenizers import Tokenizer, Truncation

            tokenizer, weights = _find(_TOKENIZER, folder), _find(_WEIGHTS, folder)
        except ImportError as error:
            raise TargetUnavailable(
                f"the minilm embedder needs {error.name}: "
                "pip install huggingface-hub onnxruntime tokenizers"
            ) from error
        options = onnxruntime.SessionOptions()
        # `run -n` already uses the cores, and a pool of threads would not survive its fork.
        options.intra_op_num_threads = 1
        try:
            settings = Tokenizer.from_file(tokenizer)
            settings.padding, settings.truncation = None, Truncation(_TOKENS_MAX)
            self._tokenizer = settings.compile()
            self._session = onnxruntime.InferenceSession(
                str(weights), options, providers=["CPUExecutionProvider"]
            )
            # A model with other inputs must fail here, not in the middle of a turn.
            self.embed("Hello", DIMENSIONS)
        except Exception as error:  # Neither library has a base class for its errors.
            raise TargetUnavailable(
                f"the minilm embedder cannot load the model in {tokenizer.parent}: {error}\n"
                f"Download it again, or {_FOLDER_REMEDY}"
            ) from error

    def embed(self, text: str, dimensions: int) -> NDArray[np.float64]:
        # JSON can hold half a surrogate pair, which the tokenizer refuses.
        ids = np.array([self._tokenizer.encode(text.encode(errors="replace").decode()).ids], "i8")
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        (states,) = self._session.run(["last_hidden_state"], inputs)
        return resize(states[0].mean(axis=0, dtype=np.float64), dimensions)


_loaded = cache(MiniLm)


def load() -> MiniLm:
    """Once for each process."""
    return _loaded(os.environ.get(_FOLDER_VARIABLE, ""))


if __name__ == "__main__":
    try:
        load()
    except TargetUnavailable as failure:
        print(f"error: {failure}", file=sys.stderr)
        sys.exit(failure.exit_code)
