from pathlib import Path

from nimbus_emu.targets.workshop import build_errors, run_tool


def test_an_error_is_shown_however_many_notes_follow_it(tmp_path):
    source = tmp_path / "sum.cpp"
    source.write_text(
        "#include <string>\n#include <vector>\nusing Names = std::vector<std::string>;\n"
        "auto sum(const Names& names) { return names.begin() + names.end(); }\n"
    )
    succeeded, output = run_tool(["g++", "-fsyntax-only", source])
    assert not succeeded
    assert output.count("\n") > 40
    shown = build_errors(output, tmp_path, Path("mine")).splitlines()
    assert shown[0].startswith("mine/sum.cpp:4:")
    assert "error: no match" in shown[0]
    assert "names.begin() + names.end()" in shown[1]


def test_a_failure_that_is_not_the_compilers_shows_its_end():
    output = "".join(f"step {number}\n" for number in range(100)) + "ld: no room\n"
    assert build_errors(output, Path("/cache"), Path("mine")).endswith("step 99\nld: no room")
