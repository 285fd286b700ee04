import pytest

pytestmark = pytest.mark.usefixtures("backends")


def test_scenario_files_are_tests(pytester, target):
    pytester.makefile(
        ".yaml",
        good="steps:\n  - turn: {say: Hi, expect: {reply: Hi}}",
        bad="steps:\n  - turn: {say: Hi, expect: {reply: Bye}}",
    )
    result = pytester.runpytest_subprocess("--nimbus-target", target)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*bad.yaml:2: reply is not as expected", f"Target {target} ran *"])


def test_the_fixture_has_the_verbs_and_a_dut(pytester, target):
    pytester.makepyfile(r"""
        import pytest

        @pytest.mark.nimbus(sd=False)
        def test_verbs(nimbus):
            turn = nimbus.turn("Hi", llm={"reply": "Yo", "mem_write": [{"content": "Tea"}]})
            assert (turn.reply, "SD card: absent" in turn.prompt) == ("Yo", True)
            nimbus.reboot("power")
            nimbus.wait("1m")
            nimbus.clock("+1d")
            assert nimbus.http(get="/api/mem/stats").data["vectors"] == 1
            assert "Tea" in nimbus.mcp("memory.search", {"query": "tea"}).text
            assert nimbus.serial("PING") == "PONG\n"
            assert nimbus.turn("Hi", from_="eve").reply is None

        def test_dut(nimbus):
            nimbus.dut.expect_exact("READY mode=1")
            nimbus.dut.write("STATUS")
            assert int(nimbus.dut.expect(r"STATUS .* heap=(\d+)").group(1)) > 52000
            with pytest.raises(AssertionError, match="did not appear"):
                nimbus.dut.expect("READY", timeout=5)

        def test_wrong(nimbus):
            nimbus.turn("Hi", expect={"reply": "Bye"})
    """)
    result = pytester.runpytest_subprocess("--nimbus-target", target)
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(['*expected: "Bye"'])


def test_unrelated_tests_and_yaml_are_left_alone(pytester):
    pytester.makefile(".yml", pipeline="steps:\n  - run: make\n  - wait: ~", compose="services: {}")
    pytester.makepyfile("""
        import sys

        def test_untouched(request):
            assert "nimbus" not in str(request.fixturenames)
            assert not {"nimbus_emu.bench", "nimbus_model.board", "littlefs"} & set(sys.modules)
    """)
    # pytest-embedded, which the qemu extra brings, warns in every test by itself.
    result = pytester.runpytest_subprocess("-p", "no:pytest_embedded")
    result.assert_outcomes(passed=1, warnings=0)
    result.stdout.no_fnmatch_line("Target *")
