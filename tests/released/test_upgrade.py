import socket

import pytest

from nimbus_emu.language.discovery import SHIPPED
from nimbus_emu.starter.base import FIRST_RELEASE, unpacked
from nimbus_emu.targets.workshop import cache_dir, mirror, read_sources
from nimbus_model.sources import FIRMWARE_DIR

CLIENT = "core/net/http_client.cpp"


@pytest.fixture
def old(tmp_path):
    """As the first release's `init --firmware` left it."""
    mirror(unpacked(FIRST_RELEASE), tmp_path / "idf_component")
    return tmp_path / "idf_component"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_old_copy_runs_and_what_needs_the_newer_port_says_so(cli, old, scenario, monkeypatch):
    # Every file differs, so in the usual cache the next test's build would start from nothing.
    for littlefs in cache_dir().glob("native/littlefs-*"):
        monkeypatch.setenv("NIMBUS_LITTLEFS", str(littlefs))
    monkeypatch.setenv("NIMBUS_CACHE", str(cache_dir() / "first-release"))
    with socket.create_server(("127.0.0.1", 0)) as mock:
        address = f"127.0.0.1:{mock.getsockname()[1]}"
        stray = scenario(f"""
            steps:
              - http: {{post: /api/orch, json: {{oaiDial: "{address}"}}}}
              - turn: {{say: Hi, expect: {{outcome: provider_failed}}}}
        """)
        paths = (stray, SHIPPED / "http/own-host.yaml", SHIPPED / "turn/mem-query.yaml")
        result = cli("run", *paths, "--firmware", old)
    assert "4 passed, 0 failed, 1 skipped" in result.output, result.output
    assert f"nimbus-emu upgrade {old}" in result.output
    assert f"a connection to {address}" in result.output


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_an_upgrade_keeps_the_users_changes(cli, old, line_end):
    edit(old / CLIENT, "kConnectAttempts = 3", "kConnectAttempts = 7")
    (old / "core/mine.cpp").write_text("// Mine\n")
    for name, content in read_sources(old).items():
        (old / name).write_bytes(content.replace(b"\n", line_end))
    before = read_sources(old)
    assert f"{CLIENT}: merged" in cli("upgrade", old, "--dry-run").output
    assert read_sources(old) == before
    assert cli("upgrade", old).exit_code == 0
    expected = read_sources(FIRMWARE_DIR) | {"core/mine.cpp": b"// Mine\n"}
    expected[CLIENT] = expected[CLIENT].replace(b"kConnectAttempts = 3", b"kConnectAttempts = 7")
    after = read_sources(old)
    assert {name: text.replace(line_end, b"\n") for name, text in after.items()} == expected
    assert after[CLIENT].count(line_end) == after[CLIENT].count(b"\n")
    assert (old / ".before-upgrade-1" / CLIENT).read_bytes() == before[CLIENT]
    assert "It is up to date" in cli("upgrade", old).output


def test_a_conflict_keeps_both_sides(cli, old):
    edit(old / CLIENT, "service.ca_pem, deadline_", "my_authority, deadline_")
    result = cli("upgrade", old)
    assert result.exit_code == 1
    assert f"{CLIENT}: CONFLICT" in result.output
    assert all(side in (old / CLIENT).read_text() for side in ("my_authority", "fallback", "<<<<"))
    assert "settle its conflict first" in cli("upgrade", old).output


def test_a_change_follows_its_file_to_another_folder(cli, old):
    with (old / "core/cortex/breakers.cpp").open("a") as file:
        file.write("// Mine\n")
    assert cli("upgrade", old).exit_code == 0
    assert not (old / "core/cortex/breakers.cpp").exists()
    assert (old / "core/health/breakers.cpp").read_text().endswith("// Mine\n")


def test_a_base_that_cannot_be_right_is_refused(cli, old):
    assert [cli("upgrade", old, "--base", base).exit_code for base in (old, FIRMWARE_DIR)] == [2, 2]
    assert read_sources(old) == unpacked(FIRST_RELEASE)


def test_a_new_copy_knows_its_base_and_another_needs_one(cli, tmp_path):
    cli("init", "--firmware", "--suite", tmp_path)
    assert "It is up to date" in cli("upgrade", tmp_path / "idf_component").output
    (tmp_path / "idf_component/.base.zip.xz").unlink()
    assert "--base" in cli("upgrade", tmp_path / "idf_component").output


def test_init_copies_the_suite_with_its_snapshots(cli, tmp_path):
    cli("init", "--suite", tmp_path)
    copy = tmp_path / "scenarios/suite"
    assert len([*copy.rglob("*")]) == len([*SHIPPED.rglob("*")])
    assert cli("run", copy / "turn").exit_code == 0
