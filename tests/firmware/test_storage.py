from itertools import count

import pytest

from nimbus_emu.language.values import SECOND
from nimbus_emu.wire.http import Request
from tests.support import booted

TURN = {
    "say": "Keep this.",
    "llm": {
        "reply": "Kept.",
        "memory": "Working notes",
        "mem_write": [{"content": "The ladder is in the garage"}],
        "scratchpad": {"long": ["Paint the fence"]},
    },
}


@pytest.mark.parametrize("sd", [True, False])
@pytest.mark.parametrize(("writer", "reader"), [("model", "native"), ("native", "model")])
def test_what_one_target_stores_the_other_opens(backends, tmp_path, writer, reader, sd):
    with booted(backends[writer], tmp_path, sd=sd) as device:
        device(turn=TURN)
    with booted(backends[reader], tmp_path, sd=sd) as device:
        prompt = device(turn={"say": "Where is the ladder?"}).prompt
    for stored in ("Working notes", "in the garage", "Paint the fence", "assistant: Kept."):
        assert stored in prompt


def test_a_torn_line_costs_no_other_line(backend, tmp_path):
    with booted(backend, tmp_path) as device:
        device.remember("Before the cut")
    with (tmp_path / "card/mem/vectors.jsonl").open("a") as file:
        file.write('{"id":2,"space":"ow')
    with booted(backend, tmp_path) as device:
        device.remember("Afterwards")
        device(reboot="power")
        assert device.get("/api/mem/stats")["vectors"] == 2


def test_a_rewrite_cut_between_remove_and_rename_is_finished_at_boot(backend, tmp_path):
    with booted(backend, tmp_path) as device:
        device.remember("Survivor")
    store = tmp_path / "card/mem/vectors.jsonl"
    store.rename(store.with_suffix(".jsonl.new"))
    with booted(backend, tmp_path) as device:
        assert device.get("/api/mem/stats")["vectors"] == 1


def test_a_store_from_newer_firmware_is_left_alone(backend, tmp_path):
    with booted(backend, tmp_path):
        pass
    store, newer = tmp_path / "card/mem/vectors.jsonl", '{"version":2}\n{"future":true}\n'
    store.write_text(newer)
    with booted(backend, tmp_path) as device:
        device(mcp={"tool": "memory.write", "args": {"content": "No"}, "expect": {"error": True}})
        assert "newer firmware" in device.log
    assert store.read_text() == newer


def test_a_damaged_fact_counter_costs_no_fact(backend):
    with booted(backend) as device:
        device.bench.target.power_off()
        device.bench.target.write_settings({"nextFact": str(2**63 - 1)})
        device(reboot="power")
        device.remember("Survivor")
        device(reboot="power")
        assert device.get("/api/mem/stats")["vectors"] == 1


def test_an_unreadable_skill_makes_no_room_in_the_approval_queue(backend, tmp_path):
    def save(name, **expect):
        return {"tool": "skill.save", "args": {"id": name, "md": "Text"}, "expect": expect}

    with booted(backend, tmp_path) as device:
        for name in "abcd":
            device(mcp=save(name))
        (tmp_path / "card/mem/skills/a").write_text("{")
        assert "4 skills already" in device(mcp=save("e", error=True)).text


FACTS = ["The kettle is teal", "The key is under the pot", "Anna likes plums"]
TOMORROW = "CLOCK 1772600000"


@pytest.mark.parametrize("out_for", ["3ms", "1s"])
def test_no_moment_of_a_rewrite_loses_facts_to_a_card_that_drops_out(backend, out_for):
    failures = 0
    for milliseconds in range(1, 36, 2):
        with booted(backend, memories=FACTS) as device:
            device(serial={"send": TOMORROW, "expect": {"contains": "CLOCK"}})
            device(wait=f"{milliseconds}ms")
            device(card="remove")
            device(wait=out_for)
            device(card="insert")
            device.remember("A fourth and different thing")
            device(reboot="power")
            assert device.get("/api/mem/stats")["vectors"] == 4, milliseconds
            failures += "cannot write" in device.log
    assert failures > 3


@pytest.mark.parametrize("out_for_ms", [3, 500])
def test_facts_that_a_boot_could_not_read_outlive_the_next_rewrite(backend, out_for_ms):
    failures = 0
    for milliseconds in range(0, 20, 2):
        with booted(backend, memories=FACTS) as device:
            bench = device.bench
            # As on a device that took these facts itself.
            bench.target.power_off()
            bench.target.write_settings({"nextFact": "4"})
            bench.reboot("power")
            for action, pause_ms in (("remove", milliseconds), ("insert", out_for_ms)):
                bench.timeline.sleep(pause_ms * 1000)
                bench.target.change_card(action)
            assert bench.wait_until_ready()
            answer = device(
                mcp={
                    "tool": "memory.write",
                    "args": {"content": "A fourth thing"},
                    "expect": {"text": {"matches": "."}},
                }
            )
            device(clock="+2d")
            device(reboot="power")
            assert device.get("/api/mem/stats")["vectors"] == 4 - answer.is_error, milliseconds
            failures += "vectors.jsonl" in device.log
    assert failures


def test_a_web_message_is_in_the_history_once_wherever_the_power_fails(backend):
    acknowledged = 0
    for write in count(1):
        with booted(backend) as device, device.runner.tolerating_crashes():
            bench = device.bench
            bench.target.tripwire.arm(number=write)
            answer = bench.request(Request("POST", "/api/chat?text=kiwi", bench.authorisation()))
            bench.timeline.sleep(10 * SECOND)
            if bench.target.tripwire.is_waiting:
                break
            rows = device.get("/api/mem/episodic")["messages"]
            said = [row["text"] for row in rows if row["role"] == "user"]
            assert said == ["kiwi"] or not (said or answer), write
            acknowledged += bool(answer)
    assert acknowledged > 3
