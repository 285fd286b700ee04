import pytest

from nimbus_emu.nimbus.targets import model
from nimbus_model.board.card_volume import CardVolume

REMEMBERS = """
    steps:
      - %s
      - turn: {say: Hi, llm: {mem_write: [{content: The key is under the pot}]}}
      - reboot: power
      - turn: {say: Where is the key?, expect: {prompt: {contains: under the pot}}}
"""


def lose_card_writes(monkeypatch):
    monkeypatch.setattr(CardVolume, "append", lambda *_: False)


def miss_the_card(monkeypatch):
    board = model.Board
    monkeypatch.setattr(model, "Board", lambda *given: board(*given[:2], None, *given[3:]))


@pytest.mark.parametrize(
    ("damage", "warning"),
    [(lose_card_writes, "a write to the card failed"), (miss_the_card, "did not find its card")],
)
def test_a_pass_on_flash_alone_is_warned_of(cli, scenario, monkeypatch, damage, warning):
    damage(monkeypatch)
    result = cli("run", scenario(REMEMBERS % "wait: 1s"))
    assert (result.exit_code, result.output.count(warning)) == (0, 1), result.output


@pytest.mark.parametrize("first_step", ["wait: 1s", "card: fill"])
def test_a_sound_device_or_a_fault_that_was_asked_for_is_not(cli, scenario, target, first_step):
    result = cli("run", scenario(REMEMBERS % first_step), "--target", target)
    assert (result.exit_code, "warning" in result.output) == (0, False), result.output
