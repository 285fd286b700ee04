from nimbus_emu.hunt.diff import compare_traffic
from nimbus_emu.hunt.moments import Moments


def test_only_heap_figures_and_clocks_are_masked():
    left = {"http": [{"heap": 1, "input": "[NOW] 2026-03-02T09:00:01Z"}]}
    assert not compare_traffic(left, {"http": [{"heap": 2, "input": "[NOW] 2026-03-02T09:00:02Z"}]})
    assert compare_traffic(left, {"http": [{"heap": 1, "input": "[NOW] 2026-03-03T09:00:01Z"}]})
    assert compare_traffic(left, {"http": [{"input": "[NOW] 2026-03-02T09:00:01Z"}]})


def test_a_missing_or_reordered_exchange_diverges():
    assert compare_traffic({"telegram": [1, 2]}, {"telegram": [2, 1]}).at == ("telegram", 0)
    assert compare_traffic({"telegram": [1]}, {}).at == ("telegram", 0)


def test_in_real_time_a_date_must_lie_in_the_same_step():
    start = 1_772_442_000
    moments = Moments([start, start + 10, start + 20], [start, start + 100, start + 200])

    def diverges(left, right, moments=moments):
        return compare_traffic({"http": [left]}, {"http": [right]}, moments=moments)

    assert not diverges(start + 15, start + 150)
    assert not diverges("at 2026-03-02T09:00:15Z.", "at 2026-03-02T09:02:30Z.")
    assert diverges(start + 15, start + 150, moments=None)
    assert diverges(start + 15, start + 50)
    assert diverges(start + 15, 0)
    assert diverges(f"{start + 15} a", f"{start + 150} b")
