import pytest

from nimbus_emu.targets.one_banner import OneBanner

ROM = b"ESP-ROM:esp32s3-20210327\r\nBuild:Mar 27 2021\r\n"
SOFT = b"rst:0xc (RTC_SW_CPU_RST),boot:0x8 (SPI_FAST_FLASH_BOOT)\r\n"
WATCHDOG = b"rst:0x7 (TG0WDT_SYS_RST),boot:0x8 (SPI_FAST_FLASH_BOOT)\r\n"
APP = b"I (27) boot: ESP-IDF\r\n"


@pytest.mark.parametrize("piece", [1, 7, 1000])
@pytest.mark.parametrize(
    ("printed", "passed"),
    [
        (ROM + SOFT + ROM + SOFT + APP, ROM + SOFT + ROM + APP),
        (SOFT + SOFT + SOFT + SOFT, SOFT + SOFT),
        (SOFT + APP + SOFT, None),
        (SOFT + WATCHDOG, None),
        (SOFT + b">>> ", None),
    ],
    ids=["twice", "boot loop", "two boots", "another cause", "prompt"],
)
def test_only_the_repeat_of_a_restarts_banner_is_dropped(printed, passed, piece):
    banners = OneBanner()
    pieces = (printed[at : at + piece] for at in range(0, len(printed), piece))
    assert b"".join(map(banners.filter, pieces)) == (passed or printed)
