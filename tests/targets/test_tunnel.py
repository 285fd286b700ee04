from nimbus_emu.language.discovery import SHIPPED


def test_the_serial_transport_gives_the_same_traffic_as_sockets(cli):
    folders = (SHIPPED / name for name in ("turn", "telegram", "http"))
    # The model has no stacks, and the transport no tripwire.
    beyond = ("turn-stack", "truncating-save")
    faults = (path for path in (SHIPPED / "faults").iterdir() if not path.name.startswith(beyond))
    result = cli(
        "diff", *folders, *faults, SHIPPED / "persistence/power-cut-mid-turn.yaml", "--tunnel"
    )
    assert result.exit_code == 0, result.output
    assert " 0 skipped" in result.output
