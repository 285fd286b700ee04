import json

LEAKING_TURNS = "steps: [repeat: {times: 5, steps: [turn: {say: leak}]}]"


def below(output, title):
    """The first line of that list."""
    return output.partition(title)[2].splitlines()[1]


def test_a_leak_of_40_bytes_a_turn_is_named(hunt, planted):
    result = hunt("heap", LEAKING_TURNS)
    assert result.exit_code == 0, result.output
    first = below(result.output, "Growth of the internal heap")
    assert f"{planted.line('turn leak')} (5 blocks, grew in 5 step(s))" in first
    growth = json.loads(hunt("heap", LEAKING_TURNS, "--json").stdout)["scenarios"][0]["growth"]
    assert (growth[0]["bytes"], growth[0]["heap"]) == (5 * 48, "internal")


def test_a_failed_limit_names_the_leak_unasked_and_the_report_draws_it(hunt, planted, tmp_path):
    limited = f"limits: {{heap_growth: {{internal: 100}}}}\n{LEAKING_TURNS}"
    result = hunt("run", limited, "--html", tmp_path / "report.html")
    assert result.exit_code == 1
    assert planted.line("turn leak") in below(result.output, "Growth of the internal heap")
    page = (tmp_path / "report.html").read_text()
    assert planted.line("turn leak") in page.partition('<table class="owners">')[2]


def test_a_leak_in_an_idle_night_fails_and_is_named(hunt, planted):
    result = hunt("run", "limits: {heap_growth: 1 KB}\nsteps: [serial: {send: DRIP}, wait: 8h]")
    assert result.exit_code == 1
    assert "while the device was idle" in result.output
    assert planted.line("idle leak") in below(result.output, "Growth of the internal heap")


def test_what_the_c_library_allocates_for_the_firmware_is_on_the_internal_heap(hunt, planted):
    result = hunt("heap", "steps: [serial: {send: LIBC}]", "--json")
    growth = json.loads(result.stdout)["scenarios"][0]["growth"]
    internal = {
        each["frames"][0].rpartition(" at ")[2] for each in growth if each["heap"] == "internal"
    }
    assert internal >= {planted.line(f"by {each}") for each in ("calloc", "strdup", "asprintf")}


def test_what_splits_the_heap_is_named(hunt, planted):
    result = hunt("run", "limits: {largest_block: 30 KB}\nsteps: [serial: {send: SPLIT}]")
    assert result.exit_code == 1
    assert planted.line("fragments") in below(result.output, "Keeps the largest free block")


def test_an_allocation_that_fails_is_named(hunt, planted):
    result = hunt("run", "steps: [serial: {send: HUGE, expect: FINE}]")
    assert f"900,000 B  nimbus::Console::execute at {planted.line('too large')}" in result.output


def test_the_peak_of_a_boot_that_a_reset_ended_counts(hunt, planted):
    result = hunt("heap", "steps: [serial: {send: SPLIT}, reboot: power]")
    assert "48,384 B  nimbus::Console::execute" in result.output


def test_a_use_after_free_comes_with_all_three_stacks(hunt, planted):
    result = hunt("run", "steps: [serial: {send: FREED}]", "--sanitize")
    assert (result.exit_code, "heap-use-after-free" in result.output) == (1, True)
    for mark in ("used", "freed", "allocated"):
        assert planted.line(mark) in result.output


def test_the_model_has_no_owners(cli, scenario):
    result = cli("heap", scenario(LEAKING_TURNS), "--target", "model")
    assert (result.exit_code, "needs cpp" in result.output) == (2, True)
