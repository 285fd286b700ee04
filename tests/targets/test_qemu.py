"""The `qemu` driver against a real QEMU process. qemu_shim/shim.py says what that proves."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from nimbus_emu.targets import qemu
from nimbus_emu.targets.native import port_environment
from nimbus_emu.targets.native_build import build_native
from nimbus_model.sources import FIRMWARE_DIR

SHIM = Path(__file__).with_name("qemu_shim")
KERNEL = os.environ.get("NIMBUS_TEST_KERNEL")
MODULES = (
    *("virtio_ring", "virtio", "virtio_pci_legacy_dev", "virtio_pci_modern_dev", "virtio_pci"),
    *("virtio_blk", "failover", "net_failover", "virtio_net"),
)
needs_kernel = pytest.mark.skipif(not KERNEL, reason="scripts/test found no Debian kernel to boot")


def script(folder, body):
    path = folder / "qemu-system-xtensa"
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def fake_qemu(folder, body, version="9.2.2"):
    about = f'[ "$1" = --version ] && echo QEMU emulator version {version} && exit'
    return script(folder, f'[ "$2" = help ] && echo esp32s3 && exit\n{about}\n{body}')


def boot_arguments_for(root):
    # A newer kernel has some of these built in, and compresses the rest.
    found = [path for name in MODULES for path in Path(KERNEL).rglob(f"{name}.ko*")]
    for path in found:
        unpack = ["xz", "-dc"] if path.suffix == ".xz" else ["cat"]
        (root / path.name).write_bytes(subprocess.check_output([*unpack, path]))
    (root / "dev").mkdir(exist_ok=True)
    archive = root.with_suffix(".cpio")
    pack = f"find . | cpio --quiet -o -H newc > {shlex.quote(str(archive))}"
    subprocess.run(pack, shell=True, cwd=root, check=True)
    settings = port_environment(Path("/dev/vda"), None, seed=1, free_running=1)
    words = [
        "console=ttyS0 loglevel=0 panic=-1 cryptomgr.notests",
        *map("=".join, settings.items()),
    ]
    command_line = " ".join([*words, "--", *(f"/{path.name}" for path in found)])
    kernel = next(Path(KERNEL).glob("boot/vmlinuz-*"))
    return ["-kernel", str(kernel), "-initrd", str(archive), "-append", command_line, "-no-reboot"]


@pytest.fixture(scope="session")
def boot_arguments(tmp_path_factory):
    root = tmp_path_factory.mktemp("initramfs")
    program = shutil.copy(build_native(FIRMWARE_DIR), root / "nimbus")
    subprocess.run(["c++", "-static", SHIM / "init.cpp", "-o", root / "init"], check=True)
    for library in re.findall(r"(/\S+) \(", subprocess.check_output(["ldd", program], text=True)):
        (root / library[1:]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, root / library[1:])
    return boot_arguments_for(root)


@pytest.fixture
def shim(boot_arguments, tmp_path, monkeypatch):
    install_shim(boot_arguments, tmp_path, monkeypatch)


def install_shim(boot_arguments, tmp_path, monkeypatch):
    monkeypatch.setenv("NIMBUS_SHIM_BOOT", json.dumps(boot_arguments))
    command = shlex.join([sys.executable, str(SHIM / "shim.py")])
    monkeypatch.setenv("NIMBUS_QEMU", script(tmp_path, f'exec {command} "$@"'))


@needs_kernel
@pytest.mark.usefixtures("shim")
def test_a_turn_http_a_watchdog_reset_and_a_power_cut(cli, scenario, blank_image):
    path = scenario("""
        device: {sd: false}
        steps:
          - turn:
              say: The fuse box is in the hall.
              llm: {reply: Noted., mem_write: [{content: The fuse box is in the hall}]}
              expect: {reply: Noted.}
          - http: {get: /api/mem/stats, expect: {json: {vectors: 1}}}
          - serial: {send: HANG, expect: {crash: {kind: task_wdt, task: main_loop}}}
          - reboot: power
            expect: {log: {contains: POWERON}}
          - turn: {say: Where is the fuse box?, expect: {prompt: {contains: "%] The fuse box"}}}
    """)
    before = blank_image.read_bytes()
    result = cli("run", path, "--image", blank_image)
    assert result.exit_code == 0, result.output
    assert "Target qemu ran the image" in result.output
    assert blank_image.read_bytes() == before
    assert [child for child in psutil.Process().children() if "qemu" in child.name()] == []


@needs_kernel
@pytest.mark.usefixtures("shim")
def test_a_profile_drives_firmware_that_the_harness_knows_nothing_of(cli, scenario, blank_image):
    profile = scenario(
        "ready: at rest heap\nhttp_port: 80\nreboot: REBOOT\nprovision: [SET webTok c2VjcmV0]",
        "profile.yaml",
    )
    generic = scenario("""
        steps:
          - serial: {send: PING, expect: {contains: PONG}}
          - reboot: soft
          - http: {get: /api/state, expect: {status: 401}}
          - http: {get: /api/orch, headers: {X-Nimbus-Token: secret}}
    """)
    nimbus_only = scenario("steps: [{turn: {say: Hi}}]", "turn.yaml")
    result = cli("run", generic, nimbus_only, "--image", blank_image, "--profile", profile)
    assert result.exit_code == 0, result.output
    assert "1 passed, 0 failed, 1 skipped" in result.output


@needs_kernel
def test_other_firmware_dials_services_by_name(cli, scenario, blank_image, tmp_path, monkeypatch):
    (root := tmp_path / "root").mkdir()
    shutil.copy(shutil.which("busybox"), root)
    Path(shutil.copy(SHIM / "greenhouse.sh", root / "init")).chmod(0o755)
    install_shim(boot_arguments_for(root), tmp_path, monkeypatch)
    heap = "{send: free, line: 'MemFree: +(?P<heap>[0-9]+)'}"
    profile = scenario(f"ready: greenhouse is up\nheap: {heap}", "profile.yaml")
    path = scenario("""
        limits: {heap_floor: 1000}
        services:
          sky.example: [{get: /now, text: rain}]
        probes: [serial: {send: recall, expect: Water on Monday}]
        steps:
          - serial: {send: "get http://sky.example/now", expect: got rain}
            expect: {requests: [{host: sky.example, path: /now}]}
          - fault: {service: sky.example, status: 503}
          - serial: {send: "get http://sky.example/now", expect: got nothing}
          - route: {sky.example: refused}
          - serial: {send: "get http://sky.example/now", expect: got nothing}
            expect: {requests: []}
          - serial: {send: "get http://other.example/", expect: got nothing}
          - serial: {send: note Water on Monday, expect: noted}
          - reboot: power
    """)
    result = cli("run", path, "--image", blank_image, "--profile", profile)
    assert result.exit_code == 0, result.output
    assert "a connection to other.example was refused" in result.output


def test_the_command_line_is_an_n16r8_with_watchdogs_and_no_way_out(
    cli, scenario, blank_image, tmp_path, monkeypatch
):
    monkeypatch.setenv("NIMBUS_QEMU", fake_qemu(tmp_path, f'echo "$@" > {tmp_path}/arguments'))
    cli("run", scenario("steps: []"), "--image", blank_image)
    arguments = (tmp_path / "arguments").read_text()
    for part in (
        "-machine esp32s3 -m 8M",
        "is_octal,value=true",
        "open_eth,restrict=on",
        "hostfwd=tcp:127.0.0.1:",
    ):
        assert part in arguments
    assert "wdt_disable" not in arguments
    assert str(blank_image) not in arguments


@pytest.mark.parametrize(
    ("behaviour", "code", "message"),
    [
        ("exec sleep 60", 3, "UART0 is silent"),
        ("echo 'qemu: fatal: bad opcode' >&2; exit 1", 3, "QEMU itself failed"),
        ("echo 'abort() was called at PC 0x4'; exec sleep 60", 1, "unexpected crash: abort"),
    ],
)
def test_silence_an_emulator_fault_and_a_firmware_fault_read_differently(
    cli, scenario, blank_image, tmp_path, monkeypatch, behaviour, code, message
):
    if "silent" in message:
        monkeypatch.setattr(qemu, "_SILENCE_US", 100_000)
    monkeypatch.setenv("NIMBUS_QEMU", fake_qemu(tmp_path, behaviour))
    result = cli("run", scenario("steps: []"), "--image", blank_image)
    assert (result.exit_code, message in result.output) == (code, True), result.output


def test_a_backtrace_is_decoded_with_the_elf_file(
    cli, scenario, backends, blank_image, tmp_path, monkeypatch
):
    elf = backends["native"].elf
    address = re.search(r"([0-9a-f]{8}) T main", subprocess.check_output(["nm", elf], text=True))[1]
    panic = f"abort() was called\\nBacktrace: 0x{address}:0x3fc90000\\n"
    monkeypatch.setenv("NIMBUS_QEMU", fake_qemu(tmp_path, f"printf '{panic}'; exec sleep 60"))
    result = cli("run", scenario("steps: []"), "--image", blank_image, "--elf", elf)
    assert re.search(r"main at \S*idf_component/port/posix/main.cpp:", result.output)


def test_a_release_without_psram_is_refused(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("NIMBUS_QEMU", fake_qemu(tmp_path, "", version="9.0.0"))
    result = cli("run", "--target", "qemu")
    assert (result.exit_code, "too old" in result.output) == (3, True)


def test_a_qemu_without_the_machine_exits_3_with_the_install_command(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("NIMBUS_QEMU", script(tmp_path, "echo kc705"))
    result = cli("run", "--target", "qemu")
    assert result.exit_code == 3
    assert "has no esp32s3 machine" in result.output
    assert "idf_tools.py install qemu-xtensa" in result.output


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x7fELF" * 20_000, "not a flash image"),
        (b"\xe9" + bytes(80_000), "chip id 0"),
        (b"\xe9" + b"\x09" * 80_000, "without bootloader and partition table"),
    ],
    ids=["elf", "other chip", "bare app"],
)
def test_a_wrong_image_exits_2(cli, tmp_path, monkeypatch, content, cause):
    monkeypatch.setenv("NIMBUS_QEMU", fake_qemu(tmp_path, ""))
    (tmp_path / "image.bin").write_bytes(content)
    result = cli("run", "--image", tmp_path / "image.bin")
    assert result.exit_code == 2
    assert cause in result.output
