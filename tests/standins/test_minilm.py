import os
import subprocess
import sys

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache

from nimbus_emu.nimbus import minilm
from tests.support import COMMAND

# No question shares a word with any fact.
RECALL = """
    device: {embedder: EMBEDDER}
    steps:
      - turn:
          say: Keep these.
          llm:
            mem_write:
              - {content: The car needs new tyres}
              - {content: Mira is allergic to walnuts}
              - {content: Rain drips through the attic ceiling}
              - {content: Our puppy gets vaccinated on Friday}
      - http: {put: /api/mem/config, form: {retrieval_count: 1}}
      - reboot: power
      - turn:
          say: Any vehicle maintenance due?
          expect: {prompt: {contains: "%] The car"}}
      - turn:
          say: Who cannot eat nuts?
          expect: {prompt: {contains: "%] Mira"}}
      - turn:
          say: Where does my roof leak?
          expect: {prompt: {contains: "%] Rain"}}
      - turn:
          say: When will my dog see a vet?
          expect: {prompt: {contains: "%] Our puppy"}}
"""


@pytest.fixture
def needs_minilm(scenario):
    return scenario("device: {embedder: minilm}\nsteps: []")


@pytest.mark.parametrize(("embedder", "exit_code"), [("minilm", 0), ("words", 1)])
def test_only_a_real_model_recalls_without_shared_words(cli, scenario, target, embedder, exit_code):
    result = cli("run", scenario(RECALL.replace("EMBEDDER", embedder)), "--target", target)
    assert result.exit_code == exit_code, result.output


@pytest.mark.parametrize("dimensions", [1, 256, 384, 1536])
def test_a_vector_is_the_whole_one_cut_or_padded(dimensions):
    whole, vector = (minilm.load().embed("A sentence", size) for size in (384, dimensions))
    assert vector.shape == (dimensions,)
    assert np.allclose(vector[:384], whole[:dimensions] / np.linalg.norm(whole[:dimensions]))
    assert not vector[384:].any()


@pytest.mark.parametrize("text", ["word " * 5000, "\ud800", " ", "\0"], ids=lambda text: len(text))
def test_any_text_has_a_vector(text):
    assert np.linalg.norm(minilm.load().embed(text, 256)) == pytest.approx(1)


def test_a_folder_takes_the_place_of_the_hub(cli, needs_minilm, tmp_path, monkeypatch):
    given = os.environ.get("NIMBUS_MINILM")
    monkeypatch.setenv("NIMBUS_MINILM", str(tmp_path))
    absent = cli("run", needs_minilm)
    assert absent.exit_code == 3
    assert f"needs {tmp_path}/tokenizer.json" in absent.output
    (tmp_path / "onnx").mkdir()
    names = ("tokenizer.json", "onnx/model.onnx")
    for name in names:
        (tmp_path / name).write_text("damaged")
    damaged = cli("run", needs_minilm)
    assert damaged.exit_code == 3
    assert "cannot load the model" in damaged.output
    for name in names:
        (tmp_path / name).unlink()
        real = f"{given}/{name}" if given else try_to_load_from_cache(minilm.REPOSITORY, name)
        (tmp_path / name).symlink_to(os.path.abspath(real))
    assert cli("run", needs_minilm).exit_code == 0


def test_a_missing_extra_exits_3_with_the_remedy(cli, needs_minilm, tmp_path, monkeypatch):
    # A folder of its own, so that a model which is already loaded does not count.
    monkeypatch.setenv("NIMBUS_MINILM", str(tmp_path))
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    result = cli("run", needs_minilm)
    assert result.exit_code == 3
    assert "pip install huggingface-hub onnxruntime tokenizers" in result.output


def test_an_empty_cache_offline_exits_3_with_the_remedy(needs_minilm, tmp_path):
    environment = {**os.environ, "HF_HUB_CACHE": str(tmp_path / "hub"), "NIMBUS_MINILM": ""}
    result = subprocess.run(
        [*COMMAND, "run", needs_minilm], env=environment, capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (3, "")
    assert "while online, or set NIMBUS_MINILM" in result.stdout
