import pytest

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
