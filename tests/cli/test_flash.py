import random

import pytest
from littlefs import LittleFS

from nimbus_model.board import nvs_format
from nimbus_model.board.flash import partitions
from nimbus_model.board.profile import n16r8
from tests.support import booted

SECRETS = ("oaiKey", "tgToken", "webTok", "staPass")


@pytest.fixture
def state(backend, tmp_path):
    with booted(backend, tmp_path / "state") as device:
        device(turn={"say": "Hi", "llm": {"memory": "Likes tea"}})
        device.remember("The key is under the pot")
        device(serial={"send": "WIFI home|hunter22", "expect": {"contains": "WIFI_GOT_IP"}})
    return tmp_path / "state"


@pytest.fixture
def dump(tmp_path):
    """Writes a flash image with the given partitions."""

    def write(fill=b"\xff", **parts):
        image = bytearray(fill * n16r8().flash_bytes)
        for name, data in parts.items():
            offset = partitions()[name].offset
            image[offset : offset + len(data)] = data
        (tmp_path / "dump.bin").write_bytes(image)
        return tmp_path / "dump.bin"

    return write


def nvs_with(contents):
    values = {name: nvs_format.Value(*value) for name, value in contents.items()}
    return nvs_format.encode(values, partitions()["nvs"].size)


def littlefs_with(files):
    blocks = partitions()["littlefs"].size // 4096
    volume = LittleFS(block_size=4096, block_count=blocks, filename_encoding="latin-1")
    for name, content in files.items():
        with volume.open(name, "wb") as file:
            file.write(content)
    return volume.context.buffer


def snapshot(folder):
    paths = (folder, *folder.rglob("*"))
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in paths}


def sizes(result):
    assert result.exit_code == 0, result.output
    return {line.split()[1]: int(line.split()[0]) for line in result.stdout.splitlines()}


def test_ls_cat_and_extract_agree_and_change_nothing(cli, state, tmp_path):
    before, out = snapshot(state), tmp_path / "out"
    listed = sizes(cli("flash", "ls", state))
    assert cli("flash", "extract", state, "-o", out, "--secrets").exit_code == 0
    for path, size in listed.items():
        content = cli("flash", "cat", state, path, "--secrets").stdout_bytes
        assert (len(content), content) == (size, (out / path[1:]).read_bytes())
    assert "Likes tea" in (out / "flash/data/notes/owner.jsonl").read_text()
    assert "under the pot" in (out / "card/mem/vectors.jsonl").read_text()
    assert (out / "nvs/nimbus/staPass").read_text() == "hunter22"
    assert (out / "nvs/nimbus/staPass").stat().st_mode & 0o077 == 0
    assert sizes(cli("flash", "ls", state / "flash.bin")) == {
        path: size for path, size in listed.items() if not path.startswith("/card")
    }
    assert [*sizes(cli("flash", "ls", state, "flash/data/notes/"))] == [
        "/flash/data/notes/owner.jsonl"
    ]
    assert cli("flash", "extract", state, "-o", state / "out").exit_code == 2
    assert snapshot(state) == before


def test_secrets_need_the_flag(cli, state, tmp_path):
    assert cli("flash", "extract", state, "-o", tmp_path / "out").exit_code == 0
    assert (tmp_path / "out/nvs/nimbus/staSsid").read_text() == "home"
    for key in SECRETS:
        assert not (tmp_path / "out/nvs/nimbus" / key).exists()
        for command in (["cat"], ["extract", "-o", tmp_path / "one"]):
            result = cli("flash", *command, state, f"/nvs/nimbus/{key}")
            assert (result.exit_code, result.stdout) == (2, "")
            assert "--secrets" in result.stderr


def test_extract_neither_overwrites_nor_follows_links(cli, dump, tmp_path):
    image, out = dump(littlefs=littlefs_with({"a": b"new", "b": b"new"})), tmp_path / "out"
    (out / "flash").mkdir(parents=True)
    (out / "flash/b").write_text("mine")
    assert "already exists" in cli("flash", "extract", image, "-o", out).stderr
    (out / "flash").symlink_to((out / "flash").rename(tmp_path / "elsewhere"))
    assert "is a link" in cli("flash", "extract", image, "/flash/a", "-o", out).stderr
    assert {path.name: path.read_text() for path in (out / "flash").iterdir()} == {"b": "mine"}


@pytest.mark.parametrize("name", [("..", ".."), ("a", "../../../x"), (".", "x"), ("a", "")])
def test_a_stored_name_cannot_leave_the_output_folder(cli, dump, tmp_path, name):
    image = dump(nvs=nvs_with({name: (nvs_format.STRING, b"text")}))
    result = cli("flash", "extract", image, "-o", tmp_path / "out")
    assert result.exit_code == 2
    assert "could lead outside" in result.stderr
    assert [*tmp_path.iterdir()] == [image]


def test_odd_names_and_values_are_shown_safely(cli, dump):
    nvs = nvs_with({("a", "i16"): (0x12, b"\xfe" + b"\xff" * 7), ("a", "u8"): (1, b"\xff" * 8)})
    image = dump(nvs=nvs, littlefs=littlefs_with({"\x1b[2J\n\xff": b"\x00\xff"}))
    assert "/flash/\\x1b[2J\\n\\udcff\n" in cli("flash", "ls", image).stdout
    assert cli("flash", "cat", image, "/flash/\x1b[2J\n\udcff").stdout_bytes == b"\x00\xff"
    assert cli("flash", "cat", image, "/nvs/a/i16").stdout == "-2"
    assert cli("flash", "cat", image, "/nvs/a/u8").stdout == "255"


@pytest.mark.parametrize("fill", [b"\x00", b"\xff"])
def test_a_blank_flash_is_called_blank(cli, dump, fill):
    result = cli("flash", "ls", dump(fill))
    assert result.exit_code == 2
    assert "/flash is blank" in result.stderr


@pytest.mark.parametrize(
    ("partition", "damaged", "sound"), [("littlefs", "/flash", "/nvs"), ("nvs", "/nvs", "/flash")]
)
def test_a_corrupt_filesystem_does_not_hide_the_other(cli, dump, partition, damaged, sound):
    parts = {
        "nvs": nvs_with({("a", "b"): (nvs_format.STRING, b"c")}),
        "littlefs": littlefs_with({"a": b"b"}),
    }
    result = cli("flash", "ls", dump(**{**parts, partition: random.Random(0).randbytes(8192)}))
    assert result.exit_code == 2
    assert f"{damaged} is corrupt" in result.stderr
    assert f"{sound}/a" in result.stdout


def test_extract_saves_what_is_readable_beside_a_damaged_file(cli, dump, tmp_path):
    partition = littlefs_with({"big": b"x" * 6000, "small": b"fine"})
    for at in range(2 * 4096, len(partition), 4096):
        partition[at : at + 4] = b"\xee" * 4
    result = cli("flash", "extract", dump(littlefs=partition), "-o", tmp_path / "out")
    assert result.exit_code == 2
    assert "/flash/big is corrupt" in result.stderr
    assert [path.name for path in (tmp_path / "out/flash").iterdir()] == ["small"]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/flash", "is a folder"),
        ("/flash/b", "no file"),
        ("/a", "starts with"),
        ("/card", "no card"),
    ],
)
def test_a_wrong_path_exits_2(cli, dump, path, message):
    result = cli("flash", "cat", dump(littlefs=littlefs_with({"a": b""})), path)
    assert result.exit_code == 2
    assert message in result.stderr


def test_what_is_not_a_state_exits_2(cli, tmp_path):
    (tmp_path / "short.bin").write_bytes(b"\xff")
    for state in (tmp_path, tmp_path / "short.bin", tmp_path / "absent"):
        assert cli("flash", "ls", state).exit_code == 2
