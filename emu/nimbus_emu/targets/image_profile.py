"""`--profile`: how to work with an image that is not Nimbus."""

import re
from pathlib import Path

from pydantic import Field

from nimbus_emu.scenario.document import validate_source
from nimbus_emu.scenario.values import Node, Text
from nimbus_emu.scenario.yaml_source import Source
from nimbus_emu.targets.base import Dialect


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
    return Dialect(
        is_nimbus=False,
        ready=profile.ready,
        http_port=profile.http_port,
        provision=tuple(profile.provision),
        reboot=profile.reboot,
    )
