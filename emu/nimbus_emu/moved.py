"""Forwards the module names of release 0.1 to where their contents are now."""

import importlib
import sys
import warnings
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any, cast

_PREFIX = "nimbus_emu."
# An old module's contents are in the listed ones, and `Old=New` is a name that has changed.
# `a.{b,c}` stands for several modules, and * for the last part of the old name.
_MOVED = {
    "faults.{attempt,baseline,sweep}": "hunt.*",
    "faults.{backtrace,triage,triage_log}": "console.*",
    "faults.{gallery,serial_log}": "nimbus.*",
    "faults.explore": "nimbus.explore.explorer",
    "faults.explore_conversation": "nimbus.explore.conversation",
    "faults.explore_invariants": "nimbus.explore.invariants",
    "faults.explore_requests": "nimbus.explore.requests",
    "faults.explore_shrink": "hunt.shrink",
    "faults.explore_values": "nimbus.explore.values",
    "faults.headroom": "hunt.headroom nimbus.headroom",
    "faults.holdings": "nimbus.holdings Holdings=NimbusHoldings",
    "replay.{bot_api,cast,chat,conversion,desktop_html,desktop_json,exchanges,export_files,"
    "imported_steps,json_export,json_fields,json_stream,known_phrases,listing,privacy,"
    "recorded_scenario,recorder,recording,selection,sensitive_text,upstream}": "nimbus.replay.*",
    "replay.scenario_yaml": "language.*",
    "runner.{bench,checks,crash_checks,cursor,kept_state,limits,progress,snapshots,"
    "suite,timeline,workers}": "bench.*",
    "runner.{channels,playback,seeding,server}": "nimbus.*",
    "runner.chat_steps": "nimbus.verbs.chat nimbus.verbs.bulletin",
    "runner.chronicle": "bench.chronicle bench.transcript",
    "runner.diff": "hunt.diff nimbus.firmware",
    "runner.differences": "bench.differences nimbus.clocks",
    "runner.heap_trace": "nimbus.log console.heap_trace",
    "runner.monitor": "nimbus.log console.monitor Monitor=NimbusMonitor Boot=NimbusBoot",
    "runner.request_steps": "verbs.http verbs.serial nimbus.verbs.mcp",
    "runner.runner": "bench.runner language.step",
    "runner.sub_agent_checks": "nimbus.verbs.agent",
    "runner.transcript": "bench.transcript nimbus.turn_result Exchange=NotedTurn",
    "runner.turn_step": "nimbus.verbs.turn",
    "scenario.{discovery,matching,matrix,needs,values,yaml_hints,yaml_source}": "language.*",
    "scenario.{recording,settings}": "nimbus.*",
    "scenario.firmware_options": "nimbus.* nimbus.retired",
    "scenario.agent_step": "nimbus.verbs.agent",
    "scenario.chat_steps": "nimbus.verbs.chat nimbus.verbs.bulletin",
    "scenario.document": "language.document nimbus.scenario nimbus.device nimbus.seeding",
    "scenario.expectations": "language.expectations nimbus.consultation nimbus.verbs.telegram",
    "scenario.request_steps": "verbs.http verbs.serial nimbus.verbs.mcp",
    "scenario.step_basics": "language.expect language.values services.telegram.people",
    "scenario.steps": "language.step nimbus.consultation nimbus.during verbs.fault verbs.power_cut "
    "verbs.repeat verbs.route nimbus.retired Service=ServiceName",
    "scenario.turn_parts": "nimbus.consultation",
    "scenario.typed_text": "language.typed_text nimbus.typed_answers nimbus.verbs.telegram",
    "standins.{audio,ledger,mishaps}": "services.*",
    "standins.{embedder,minilm}": "nimbus.*",
    "standins.{answers,anthropic,custom,mistral,openai,openai_requests,provider,remote_jobs,"
    "script,streams,strict_schema}": "nimbus.services.*",
    "standins.services": "nimbus.stand_ins services.telegram.people",
    "standins.telegram": "services.telegram.bot_api",
    "standins.telegram_files": "services.telegram.files",
    "standins.telegram_messages": "services.telegram.messages",
    "standins.telegram_text": "services.telegram.text",
    "targets.backends": "bench.choosing targets.wokwi backend_for=prepare",
    "targets.choice": "targets.options bench.choosing nimbus.retired",
    "targets.doctor": "bench.choosing",
    "targets.image_profile": "bench.profile",
    "targets.model": "nimbus.targets.model",
}
_OLD_PACKAGES = ("faults", "replay", "runner", "scenario", "standins")


def _table() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {package: [] for package in _OLD_PACKAGES}
    for pattern, homes in _MOVED.items():
        package, _, names = pattern.partition(".")
        for name in names.strip("{}").split(","):
            table[f"{package}.{name}"] = homes.replace("*", name).split()
    return table


class _Forwarder:
    """A finder and a loader, without the bases of `importlib.abc`, which is slow to import."""

    def __init__(self) -> None:
        self._table = {_PREFIX + old: homes for old, homes in _table().items()}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self._table:
            return None
        return ModuleSpec(name, cast(Any, self), is_package=not self._table[name])

    def get_code(self, name: str) -> CodeType:
        """For `python -m`."""
        self._warn(name)
        run = f"runpy.run_module({_PREFIX + self._table[name][0]!r}, run_name='__main__')"
        return compile(f"import runpy; {run}", name, "exec")

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if not (words := self._table[module.__name__]):
            return
        self._warn(module.__name__)
        homes = [importlib.import_module(_PREFIX + word) for word in words if "=" not in word]
        if len(words) == 1:
            # The very module, so that patching it through its old name works too.
            sys.modules[module.__name__] = homes[0]
            return
        names = {name: value for home in reversed(homes) for name, value in vars(home).items()}
        names |= {old: names[new] for old, _, new in (word.partition("=") for word in words) if new}
        vars(module).update((name, value) for name, value in names.items() if name[:2] != "__")

    def _warn(self, name: str) -> None:
        homes = ", ".join(_PREFIX + word for word in self._table[name] if "=" not in word)
        # The level counts this method and its caller. Python skips its own import machinery.
        warnings.warn(f"{name} has moved to {homes}", DeprecationWarning, stacklevel=3)


def forward_old_names() -> None:
    # First, because the leftover folder of an old package would pass for a namespace package.
    sys.meta_path.insert(0, _Forwarder())
