import pytest


@pytest.fixture(scope="session")
def blank_image(tmp_path_factory):
    """Just the headers of an ESP32-S3 image, and a mark in the card partition. Nothing runs it."""
    image = bytearray(b"\xff" * 0x701000)
    image[0], image[12], image[0x8000:0x8002], image[0x700000] = 0xE9, 9, b"\xaa\x50", 0
    path = tmp_path_factory.mktemp("image") / "blank.bin"
    path.write_bytes(image)
    return path
