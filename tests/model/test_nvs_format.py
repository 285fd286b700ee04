import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nimbus_model.board.nvs_format import BLOB, STRING, NvsFull, Value, decode, encode

SIZE = 0x6000
BIG = bytes(range(256)) * 20
CONTENTS = {
    ("nimbus", "big"): Value(BLOB, BIG),
    ("nimbus", "name"): Value(STRING, b"desk"),
    ("phy", "version"): Value(0x04, b"\x07\0\0\0" + b"\xff" * 4),
}


@pytest.fixture
def espressifs_image(tmp_path):
    (tmp_path / "nvs.csv").write_text(
        "key,type,encoding,value\nnimbus,namespace,,\n"
        f"big,data,hex2bin,{BIG.hex()}\nname,data,string,desk\nphy,namespace,,\nversion,data,u32,7\n"
    )
    generator = [sys.executable, "-m", "esp_idf_nvs_partition_gen", "generate"]
    subprocess.run([*generator, "nvs.csv", "nvs.bin", hex(SIZE)], cwd=tmp_path, check=True)
    return (tmp_path / "nvs.bin").read_bytes()


def test_reads_and_writes_the_bytes_of_espressifs_generator(espressifs_image):
    assert decode(espressifs_image) == CONTENTS
    assert encode(CONTENTS, SIZE)[:4096] == espressifs_image[:4096]
    # The generator marks its last page full, where a running device keeps it active.
    assert encode(CONTENTS, SIZE)[4100:8192] == espressifs_image[4100:8192]


names = st.text("abcXYZ_", min_size=1, max_size=15)
values = st.builds(
    Value, st.sampled_from([STRING, BLOB]), st.integers(0, 3000).map(lambda size: BIG[:size])
)


@given(st.dictionaries(st.tuples(names, names), values, max_size=4))
def test_round_trip(contents):
    assert decode(encode(contents, SIZE)) == contents


def test_space_is_bounded():
    with pytest.raises(NvsFull):
        encode({("a", "b"): Value(BLOB, BIG * 4)}, SIZE)


def test_a_damaged_entry_costs_only_itself():
    image = bytearray(encode(CONTENTS, SIZE))
    image[image.index(b"desk")] ^= 1
    assert decode(bytes(image)).keys() == CONTENTS.keys() - {("nimbus", "name")}
