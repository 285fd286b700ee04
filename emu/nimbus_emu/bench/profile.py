"""`--profile`: a firmware that is described by a file."""

import re
from pathlib import Path

from pydantic import Field

from nimbus_emu.bench.firmware import Firmware
from nimbus_emu.bench.rig import Rig
from nimbus_emu.language.document import validate_source
from nimbus_emu.language.values import Node, Text
from nimbus_emu.language.yaml_source import Source
from nimbus_emu.targets.base import Capability, Dialect, Hardware


class _Profile(Node):
    ready: Text
    http_port: int | None = Field(default=None, ge=1, le=65_535)
    provision: list[Text] = []
    reboot: Text | None = None


def read_profile(path: Path) -> Dialect:
    source = Source.read(path)
    profile = validate_source(_Profile, source)
    try:
        re.compile(profile.ready)
    except re.error as error:
        source.refuse(source.line_of(("ready",)), f"not a regular expression: {error}")
    able = {Capability.POWER, Capability.WRITES}
    able |= {Capability.HTTP} if profile.http_port else set()
    able |= {Capability.SOFT_REBOOT} if profile.reboot else set()
    return Dialect(
        ProfiledFirmware.NAME,
        profile.ready,
        profile.http_port,
        tuple(profile.provision),
        profile.reboot,
        frozenset(able),
        has_tunnel=False,
    )


class ProfiledFirmware(Firmware):
    NAME = "profile"

    def __init__(self, rig: Rig, hardware: Hardware) -> None:
        super().__init__(rig, hardware)
        self._unsent = list(rig.dialect.provision)

    def on_ready(self) -> None:
        while self._unsent:
            self.rig.send_line(self._unsent.pop(0))
