"""Notices a device that got through a scenario on less than the scenario gave it."""

import re
from collections.abc import Iterator, Sequence

from nimbus_emu.console.monitor import Line
from nimbus_emu.nimbus.device import Device

_NO_CARD = re.compile(r"boot: .*, card absent$")
_CARD_FAILED = re.compile(r"journal: cannot (write|create) /mem/")
_FLASH_FAILED = re.compile(r"journal: cannot (write|create) /data/|littlefs: cannot mount")
_FACTS_IN_RAM = re.compile(r"facts: .* is unusable")
_FORMATTED = re.compile(r"littlefs: no filesystem, formatting")


def unasked_fallbacks(lines: Sequence[Line], device: Device, has_card_step: bool) -> Iterator[str]:
    is_card_sound = device.sd and not has_card_step
    is_flash_sound = device.flash != "full"
    signs = {}
    if is_card_sound:
        signs[_NO_CARD] = "the device did not find its card, and used its flash instead"
    if is_card_sound and device.options.make_parent_dirs:
        signs[_CARD_FAILED] = "a write to the card failed, so the device may have used its flash"
    if is_flash_sound and device.options.make_parent_dirs:
        signs[_FLASH_FAILED] = "a write to the flash failed"
        if not has_card_step:
            signs[_FACTS_IN_RAM] = "the device could not use one of its fact files"
    has_booted = False
    for line in lines:
        # The first boot finds a new flash.
        if not has_booted and not line.is_quoted and line.text.startswith("READY "):
            has_booted, signs[_FORMATTED] = True, "the device formatted a flash that it had used"
        if line.text[:1] in "EWI" and line.is_log:
            for sign in [sign for sign in signs if sign.search(line.text)]:
                yield f"{signs.pop(sign)}, which the scenario did not ask for: {line.text}"
