import json

from nimbus_emu.hunt.mutants import mutants_of

SOURCE = b"""
int clamp(int value, bool is_on) {
  log_info(kTag, "%d", value + 1);
  if (is_on && value > 10) note(value);
  return value;
}
"""
CUT = """
    steps:
      - http:
          post: /api/test/parse
          json: {reply: "", ask: "", memory: !repeat [a, 1201]}
"""
CHECK = """\
          expect: {json: {notes: ["memory: cut from 1201 to 1200 bytes"]}}
"""


def test_conditions_bounds_and_statements_are_mutated_but_logging_is_not():
    mutants = [*mutants_of("core/a.cpp", SOURCE)]
    assert {each.line for each in mutants} == {4}
    changes = {(each.old, each.new) for each in mutants}
    assert ("note(value);", "") in changes
    assert any(">=" in new for _, new in changes)
    assert any(new.startswith("!") for _, new in changes)


def test_a_check_catches_mutants_that_survive_without_it(cli, scenario, tmp_path):
    def statuses(text):
        report = tmp_path / "mutants.json"
        files = ("--files", "agent/parse_notes.cpp")
        result = cli("mutate", scenario(text), *files, "--json", report)
        assert result.exit_code == 1, result.output
        return [each["status"] for each in json.loads(report.read_text())["mutants"]]

    without = statuses(CUT)
    (tmp_path / "case.yaml").unlink()
    checked = statuses(CUT + CHECK)
    assert "survived" in without
    assert checked.count("caught") > without.count("caught")


def test_files_that_match_nothing_are_refused(cli):
    result = cli("mutate", "--files", "nowhere.cpp")
    assert result.exit_code == 2
    assert "no C++ file" in result.output
