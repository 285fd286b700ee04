"""What stands between this machine and each target."""

from nimbus_emu.targets.native_build import native_remedy


def examine() -> dict[str, str | None]:
    """For each target, what to do about it, or None when it is usable."""
    return {"model": None, "native": native_remedy()}
