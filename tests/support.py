import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.runner import Runner
from nimbus_emu.language.document import Limits
from nimbus_emu.language.expect import Expect
from nimbus_emu.language.step import Step
from nimbus_emu.nimbus.device import Device
from nimbus_emu.nimbus.seeding import seeded_files
from nimbus_emu.targets.base import Hardware
from nimbus_model.sources import FIRMWARE_DIR

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "nimbus_emu"]
CORPUS = Path(os.environ["NIMBUS_CORPUS"]) if os.environ.get("NIMBUS_CORPUS") else None
needs_corpus = pytest.mark.skipif(
    not CORPUS, reason="NIMBUS_CORPUS names no folder of outside data"
)


class Session:
    def __init__(self, runner):
        self.runner, self.bench = runner, runner.bench

    def __call__(self, **step):
        return self.runner.step(Step.model_validate(step))

    def get(self, path):
        return self(http={"get": path}).data

    def remember(self, content, **more):
        return self(mcp={"tool": "memory.write", "args": {"content": content, **more}})

    @property
    def log(self):
        return self.bench.monitor.text_since(0)


@contextmanager
def booted(backend, state_dir=None, **device):
    device = Device.model_validate(device)
    with Bench(
        backend, device, Hardware(device.sd, state_dir=state_dir, files=seeded_files(device))
    ) as bench:
        runner = Runner(bench, Limits())
        runner.boot(Expect())
        yield Session(runner)


@contextmanager
def served(*arguments, **options):
    command = [*COMMAND, "serve", "--json", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
        try:
            yield json.loads(process.stdout.readline())
        finally:
            process.terminate()
    assert process.returncode == 0


def changed_firmware(folder, file, old, new):
    copy = shutil.copytree(FIRMWARE_DIR, folder / "firmware")
    source = (copy / file).read_text()
    assert source.count(old) == 1
    (copy / file).write_text(source.replace(old, new))
    return copy
