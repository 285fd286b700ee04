import pytest

# Just the headers of an ESP32-S3 image, and a mark in the card partition. Nothing runs it.
BLANK_IMAGE = bytearray(b"\xff" * 0x701000)
BLANK_IMAGE[0], BLANK_IMAGE[12], BLANK_IMAGE[0x700000] = 0xE9, 9, 0
BLANK_IMAGE[0x8000:0x8002] = b"\xaa\x50"


@pytest.fixture(scope="session")
def blank_image(tmp_path_factory):
    path = tmp_path_factory.mktemp("image") / "blank.bin"
    path.write_bytes(BLANK_IMAGE)
    return path
