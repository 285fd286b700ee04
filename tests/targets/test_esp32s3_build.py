"""What `build esp32s3` does around ESP-IDF, which a script stands in for."""

import tomllib

import pytest
from littlefs import LittleFS, UserContext

from nimbus_model.board.flash import partitions

FAKE_IDF = """
import json, pathlib, sys
build = pathlib.Path(sys.argv[sys.argv.index("-B") + 1])
build.mkdir(exist_ok=True)
files = {"boot.bin": b"BOOT", "nimbus.bin": b"APP" * 1000, "nimbus.elf": b"ELF"}
files["nimbus.map"] = b".dram0.data 0x3fc 0x100\\n.dram0.bss 0x3fd 0x20\\n.iram0.text 0x403 0x8"
parts = {"0x0": "boot.bin", "0x10000": "nimbus.bin"}
files["flasher_args.json"] = json.dumps({"flash_files": parts}).encode()
for name, content in files.items():
    (build / name).write_bytes(content)
"""


@pytest.fixture
def idf(tmp_path, monkeypatch):
    (tmp_path / "tools").mkdir()
    monkeypatch.setenv("IDF_PATH", str(tmp_path))
    monkeypatch.setenv("NIMBUS_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("IDF_PYTHON_ENV_PATH", raising=False)
    return tmp_path / "tools/idf.py"


def test_merges_a_whole_flash_with_a_formatted_filesystem(cli, idf, tmp_path):
    idf.write_text(FAKE_IDF)
    result = cli("build", "esp32s3", "--for", "wokwi", "-o", tmp_path / "out")
    assert "App: 3,000 bytes" in result.output
    assert "288 bytes of data, 8 of code" in result.output
    project = tomllib.loads((tmp_path / "out/wokwi.toml").read_text())["wokwi"]
    image = (tmp_path / "out" / project["firmware"]).read_bytes()
    assert (len(image), image[:5], image[0x10000:0x10003]) == (2**24, b"BOOT\xff", b"APP")
    offset, size = partitions()["littlefs"]
    context = UserContext(buffer=bytearray(image[offset : offset + size]))
    filesystem = LittleFS(context, mount=False, block_size=4096, block_count=size // 4096)
    assert (filesystem.mount(), filesystem.listdir("/")) == (0, [])


def test_a_failed_build_or_a_missing_idf_exits_3(cli, idf):
    missing = cli("build", "esp32s3")
    assert (missing.exit_code, "export.sh" in missing.output) == (3, True)
    idf.write_text("raise SystemExit('tasks.cpp:1: error: boom')")
    failed = cli("build", "esp32s3")
    assert (failed.exit_code, "error: boom" in failed.output) == (3, True)
