import pytest

from nimbus_emu.errors import BadInput
from nimbus_emu.language.document import load
from nimbus_emu.language.yaml_source import Source

CLEAN = "name: Café\nsteps:\n  - turn:\n      say: |\n        two\n        lines\n"
BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join(['*' + before] * 9)}]\n"
    for before, name in zip("abcdefghi", "bcdefghij", strict=True)
)


def loaded(text):
    return load(Source("case.yaml", text)).scenario


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("steps:\n  - turn:\n      say: Hi\n      expcet: {}", 4, "did you mean `expect`"),
        (
            "steps:\n  - turn:\n      say: Hi\n      expect:\n        reply: {contain: x}",
            5,
            "`contains`",
        ),
        ("device:\n  options: {tls_mem: psram}\nsteps: []", 2, "`tls_memory`"),
        ("device:\n  options:\n    tls_memory: flash\nsteps: []", 3, "'psram' or 'internal'"),
        ("steps:\n  - turn: {via: web}", 2, "`say` is missing"),
        ("steps:\n  - turn: {say: Hi, there}", 2, "`there` has no value"),
        ("steps:\n  - turn: {say: Hi, you there}", 2, "comma needs quotes"),
        ("steps:\n  - wait: 1s\n  - wait: 10", 3, "not a duration"),
        ("steps:\n  - wait: 1s\n    reboot: soft", 2, "are two steps"),
        ("steps:\n  - turn:\n    say: Hi", 3, "unknown key `say`"),
        ("steps:\n  - clock: 31d", 2, "write +31d"),
        ("steps:\n  - serial: {send: PING, expect: {matches: '('}}", 2, "not a regular expression"),
        ('steps:\n  - http: {get: /, headers: {A: "b\\nc"}}', 2, "one header line"),
        ('steps:\n  - turn: {say: "a\\nb", via: serial}', 2, "one line"),
        ("steps:\n  - turn:\n      say: a\n      say: b", 4, "also on line 3"),
        ("steps:\n\t- wait: 1s", 2, "tab"),
        ("steps:\n  - turn:\n      say: Note: this", 3, "in quotes"),
        ("steps:\n  - turn:\n      say: *bold*", 3, "in quotes"),
        ("steps: []\n---\nsteps: []", 2, "second document"),
        ("name: a\nsteps: \x01", 2, "control character"),
        ("- wait: 1s", 1, "expected a mapping"),
        ("", 1, "empty"),
        pytest.param("steps: " + "[" * 50 + "]" * 50, 1, "nested deeper", id="deep"),
        pytest.param(BOMB, 7, "expand past the limit", id="aliases"),
        ("name: !repeat [ab, 999999999999]", 1, "expand past the limit"),
    ],
)
def test_a_malformed_scenario_exits_2_with_file_line_and_cause(cli, scenario, text, line, cause):
    path = scenario(text)
    result = cli("run", path)
    assert result.exit_code == 2
    assert f"{path}:{line}: " in result.output
    assert cause in result.output


@pytest.mark.parametrize(
    "text", ["no", "12:30", "007", "1.10", "1e3", "true", "42", "0x1F", "2026-01-02"]
)
def test_text_stays_as_it_was_typed(text):
    turn = (
        loaded(f"steps:\n  - turn:\n      say: {text}\n      expect:\n        reply: {text}")
        .steps[0]
        .turn
    )
    assert (turn.say, turn.expect.reply) == (text, text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_encodings_and_crlf_change_nothing(tmp_path, encoding):
    path = tmp_path / "saved.yml"
    path.write_bytes(CLEAN.replace("\n", "\r\n").encode(encoding))
    assert load(Source.read(path)).scenario == loaded(CLEAN)


def test_an_unknown_encoding_is_named_not_guessed(tmp_path):
    path = tmp_path / "saved.yml"
    path.write_bytes(CLEAN.encode("cp1252"))
    with pytest.raises(BadInput, match=r"saved.yml:1: .* save it as UTF-8"):
        Source.read(path)


def test_durations_and_sizes_take_units():
    scenario = loaded("device: {free_heap: 52 KB}\nsteps: [{wait: 1.5 s}, {wait: 1h30m}]")
    assert scenario.device.free_heap == 52_000
    assert [step.wait for step in scenario.steps] == [1_500_000, 5_400_000_000]
