import subprocess

from nimbus_emu.console.backtrace import Elf


def test_no_function_is_placed_in_a_file_that_only_the_build_has(backends):
    program = backends["native"].elf
    symbols = subprocess.run(["nm", "-C", program], capture_output=True, text=True, check=True)
    rows = (line.split(maxsplit=2) for line in symbols.stdout.splitlines())
    addresses = [row[0] for row in rows if row[1] in "tT" and row[2].startswith("nimbus::")]
    places = Elf(program).decode(addresses).values()
    assert any(" at core/util/buffer.cpp:" in place for place in places)
    assert [place for place in places if "/Unity/" in place] == []
