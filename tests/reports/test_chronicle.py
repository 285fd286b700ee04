from dataclasses import replace

import pytest

from nimbus_emu.bench.suite import run_file
from nimbus_emu.console.monitor import Line
from nimbus_emu.language.discovery import SHIPPED
from nimbus_emu.nimbus.log import trace_heap


@pytest.mark.parametrize(
    "name", ["turn/three-channels", "turn/mem-query", "persistence/power-cut-mid-turn"]
)
def test_recording_changes_nothing_else(backend, name):
    plain, kept = (
        run_file(
            backend,
            0,
            SHIPPED / f"{name}.yaml",
            keeps_traffic=True,
            keeps_chronicle=keeps_chronicle,
        )
        for keeps_chronicle in (False, True)
    )
    assert plain.chronicle is None
    assert kept.chronicle.turns
    assert replace(kept, chronicle=None, seconds=0) == replace(plain, seconds=0)


def test_each_tls_session_is_seen_to_open_and_close(backend, scenario):
    path = scenario("steps: [{turn: {say: Hi}}, {reboot: soft}]")
    trace = run_file(backend, 0, path, keeps_chronicle=True).chronicle.heap
    assert [sample.value for sample in trace.series["sessions"]] == [1, 2, 1, 0, 1]
    assert len(trace.series["largest"]) == len(trace.series["heap"])
    assert trace.reset_count == 1


def test_a_reply_that_reads_like_the_log_is_not_charted(backends):
    path = SHIPPED / "turn/text-stays-text.yaml"
    trace = run_file(backends["model"], 0, path, keeps_chronicle=True).chronicle.heap
    assert trace.resets == []
    assert min(sample.value for sample in trace.series["minheap"]) > 50_000


def test_thinning_keeps_a_single_dip():
    heaps = [60_000 + index % 7 for index in range(50_000)]
    heaps[12_345] = 100
    lines = [Line(time, f"STATUS heap={heap}", False) for time, heap in enumerate(heaps)]
    samples = trace_heap(lines, len(lines)).series["heap"]
    assert len(samples) <= 900
    assert (12_345, 100, 0) in samples


def test_a_long_scenario_keeps_its_ends(cli, scenario, tmp_path):
    path = scenario("steps: [{repeat: {times: 200, steps: [{turn: {say: 'Note {n}.'}}]}}]")
    assert cli("run", path, "--html", tmp_path / "r.html").exit_code == 0
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "160 steps left out" in page
    assert [f"Note {number}." in page for number in (1, 100, 200)] == [True, False, True]
    assert len(page) < 500_000
