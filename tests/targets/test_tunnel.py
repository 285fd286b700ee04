from nimbus_emu.scenario.discovery import SHIPPED


def test_the_serial_transport_gives_the_same_traffic_as_sockets(cli):
    folders = (SHIPPED / name for name in ("turn", "telegram", "http", "faults"))
    result = cli("diff", *folders, SHIPPED / "persistence/power-cut-mid-turn.yaml", "--tunnel")
    assert result.exit_code == 0, result.output
    assert " 0 skipped" in result.output
