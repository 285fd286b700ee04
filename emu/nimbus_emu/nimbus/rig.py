"""The rig of a Nimbus device, with the types that its parts then have."""

from abc import ABC
from typing import ClassVar

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.verb import Verb
from nimbus_emu.nimbus.device import Device
from nimbus_emu.nimbus.log import NimbusMonitor
from nimbus_emu.nimbus.stand_ins import Services
from nimbus_emu.targets.base import Capability


class NimbusRig(Bench):
    """Never made: it only tells the type checker what a Nimbus bench holds."""

    monitor: NimbusMonitor
    services: Services
    device: Device


class NimbusVerb(Verb, ABC):
    NEEDS: ClassVar[tuple[str, ...]] = (Capability.PROVISIONING, Capability.NIMBUS)
    bench: NimbusRig
