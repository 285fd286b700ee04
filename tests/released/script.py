"""Uses the harness as the first release laid it out."""

import sys
from pathlib import Path

from nimbus_emu.runner.request_steps import ToolAnswer
from nimbus_emu.runner.suite import exit_code_of, run_files
from nimbus_emu.runner.turn_step import TurnResult
from nimbus_emu.scenario.discovery import find_scenarios
from nimbus_emu.targets.choice import Choice, prepare

from nimbus_emu.errors import BadInput, CheckFailed, NimbusError, TargetUnavailable
from nimbus_emu.pytest_plugin.verbs import Nimbus

assert all(issubclass(each, NimbusError) for each in (BadInput, CheckFailed, TargetUnavailable))
assert Nimbus.turn.__annotations__["return"] is TurnResult
assert Nimbus.mcp.__annotations__["return"] is ToolAnswer
results = list(run_files(prepare(Choice("model")), 0, find_scenarios([Path(sys.argv[1])]), 1, {}))
print(*(result.status for result in results))
sys.exit(exit_code_of(results))
