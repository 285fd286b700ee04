"""`run --json`."""

import json
from collections.abc import Sequence

from nimbus_emu.bench.suite import Result
from nimbus_emu.targets.base import Backend


def json_report(results: Sequence[Result], backend: Backend, seed: int) -> str:
    scenarios = [
        {
            "name": result.name,
            "path": result.path,
            "status": result.status,
            "seconds": round(result.seconds, 4),
            "device_seconds": result.device_seconds,
            "lowest_heap": result.lowest_heap,
            "message": result.message,
            "warnings": result.warnings,
        }
        for result in results
    ]
    run = {"target": backend.name, "firmware": backend.firmware, "seed": seed}
    return json.dumps({"version": 1, **run, "scenarios": scenarios}, indent=2) + "\n"
