import subprocess

from nimbus_emu.targets.native_build import build_native
from nimbus_emu.targets.workshop import workspace
from nimbus_model.sources import FIRMWARE_DIR
from tests.support import COMMAND, changed_firmware


def test_only_a_command_that_must_build_waits_for_another_and_it_says_so(tmp_path):
    program = build_native(FIRMWARE_DIR)
    firmware = changed_firmware(tmp_path, "core/app/console.cpp", '"PONG"', '"NEVER BUILT"')
    build = [*COMMAND, "build", "native"]
    with workspace("native"):
        assert subprocess.check_output(build, text=True, timeout=120).strip() == str(program)
        with subprocess.Popen([*build, "--firmware", firmware], stderr=subprocess.PIPE) as waiting:
            said = waiting.stderr.readline()
            waiting.kill()
    assert b"Waiting for another command's build" in said
