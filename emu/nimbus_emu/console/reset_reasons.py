"""Why the chip was reset, from the `rst:` line of its ROM.

The numbers are those of ESP-IDF's soc/reset_reasons.h for each chip, and the names those of its
rom/rtc.h. Newer ROMs print other names, so the number decides where a name is not listed.
"""

import re
from enum import Enum, auto


class ResetCause(Enum):
    POWER_ON = auto()
    # By software, deep sleep, a debugger or a flashing tool.
    MEANT = auto()
    WATCHDOG = auto()
    # The RTC watchdog's reset of the whole system, which also has harmless uses.
    SYSTEM_WATCHDOG = auto()
    SUPPLY = auto()
    # A locked-up CPU, a clock glitch or a bad eFuse checksum.
    HARDWARE = auto()
    UNKNOWN = auto()


_BANNER = re.compile(r"\brst:0x([0-9a-f]+) \((\w*)")
_SUFFIX = re.compile(r"_(?:RESET|RST)$")
_NAMES = {
    ResetCause.POWER_ON: "POWERON",
    ResetCause.MEANT: "SW SW_CPU SW_SYS RTC_SW_CPU RTC_SW_SYS DEEPSLEEP PMU_SYS_PWR_DOWN SDIO "
    "EXT_CPU JTAG JTAG_CPU USB_UART_CHIP USB_JTAG_CHIP CHIP_USB_UART CHIP_USB_JTAG",
    ResetCause.WATCHDOG: "OWDT TG0WDT_SYS TG1WDT_SYS TGWDT_CPU TG0WDT_CPU TG1WDT_CPU RTCWDT_SYS "
    "RTCWDT_CPU SUPER_WDT HP_SYS_HP_WDT HP_SYS_LP_WDT HP_CORE_HP_WDT HP_CORE_LP_WDT",
    ResetCause.SYSTEM_WATCHDOG: "RTCWDT_RTC CHIP_LP_WDT",
    ResetCause.SUPPLY: "RTCWDT_BROWN_OUT BROWN_OUT BROWNOUT POWER_GLITCH PWR_GLITCH",
    ResetCause.HARDWARE: "CPU_LOCKUP EFUSE EFUSE_CRC_ERR",
}
_NUMBERS = {
    ResetCause.POWER_ON: (0x01,),
    ResetCause.MEANT: (0x03, 0x05, 0x06, 0x0C, 0x0E, 0x15, 0x16, 0x18),
    ResetCause.WATCHDOG: (0x04, 0x07, 0x08, 0x09, 0x0B, 0x0D, 0x11, 0x12),
    ResetCause.SYSTEM_WATCHDOG: (0x10,),
    ResetCause.SUPPLY: (0x0F, 0x17),
    ResetCause.HARDWARE: (0x13, 0x14, 0x1A),
}
_BY_NAME = {name: cause for cause, names in _NAMES.items() for name in names.split()}
_BY_NUMBER = {number: cause for cause, numbers in _NUMBERS.items() for number in numbers}
# Where a chip differs from the rest.
_BY_CHIP = {
    ("esp32p4", 0x13): ResetCause.SUPPLY,
    ("esp32p4", 0x17): ResetCause.MEANT,
    ("esp32c5", 0x19): ResetCause.SUPPLY,
    ("esp32h4", 0x13): ResetCause.SUPPLY,
    ("esp32h4", 0x19): ResetCause.HARDWARE,
}


def reset_cause(banner: str, chip: str = "") -> ResetCause:
    """`chip` is as in the ROM's first line, such as `esp32c6`."""
    if not (match := _BANNER.search(banner)):
        return ResetCause.UNKNOWN
    number, name = int(match[1], 16), _SUFFIX.sub("", match[2])
    by_number = _BY_CHIP.get((chip, number)) or _BY_NUMBER.get(number, ResetCause.UNKNOWN)
    return _BY_NAME.get(name, by_number)
