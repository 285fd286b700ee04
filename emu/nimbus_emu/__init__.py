"""A test harness for ESP32-S3 firmware. These names are what a plug-in or a script imports.

Each is loaded when it is first used, because every pytest run and `--help` import this module.
"""

import importlib
from typing import Any

from nimbus_emu import moved

_HOMES = {
    "errors": "BadInput CheckFailed Location NimbusError TargetUnavailable",
    "language.values": "Duration Node SECOND Size Text problem",
    "language.expectations": "ExpectedData ExpectedNumber ExpectedText",
    "language.expect": "Expect",
    "language.discovery": "find_scenarios",
    "wire.http": "Request Response",
    "targets.options": "Choice",
    "targets.base": "Backend Capability Dialect Hardware Target",
    "services.ledger": "Refusal",
    "services.service": "Service",
    "bench.bench": "Bench",
    "bench.checks": "check",
    "bench.choosing": "prepare",
    "bench.firmware": "Firmware",
    "bench.holdings": "Holdings",
    "bench.profile": "ProfiledFirmware",
    "bench.suite": "Result run_file run_files",
    "bench.verb": "Check Verb",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

moved.forward_old_names()


def __dir__() -> list[str]:
    return sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOME_OF[name]}"), name)
