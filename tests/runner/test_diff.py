from nimbus_emu.hunt.diff import compare_traffic


def test_only_heap_figures_and_clocks_are_masked():
    left = {"http": [{"heap": 1, "input": "[NOW] 2026-03-02T09:00:01Z"}]}
    assert not compare_traffic(left, {"http": [{"heap": 2, "input": "[NOW] 2026-03-02T09:00:02Z"}]})
    assert compare_traffic(left, {"http": [{"heap": 1, "input": "[NOW] 2026-03-03T09:00:01Z"}]})
    assert compare_traffic(left, {"http": [{"input": "[NOW] 2026-03-02T09:00:01Z"}]})


def test_a_missing_or_reordered_exchange_diverges():
    assert compare_traffic({"telegram": [1, 2]}, {"telegram": [2, 1]}).at == ("telegram", 0)
    assert compare_traffic({"telegram": [1]}, {}).at == ("telegram", 0)
