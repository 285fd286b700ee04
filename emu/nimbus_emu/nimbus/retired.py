"""Names of the first release that only scripts still use. `moved.py` leads to them."""

from typing import Annotated

from pydantic import Field

from nimbus_emu.language.open_node import attribute_of
from nimbus_emu.language.step import VerbKey
from nimbus_emu.language.values import Size
from nimbus_emu.plugins import Project
from nimbus_emu.targets.base import Target

HeapSize = Annotated[Size, Field(le=8_388_608)]
TARGET_NAMES = tuple(Project().parts(Target))
VERBS = tuple(map(attribute_of, Project().parts(VerbKey)))
