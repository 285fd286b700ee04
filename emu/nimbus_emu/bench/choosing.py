"""Turns what the user chose into a backend."""

import re
from dataclasses import fields, replace

from nimbus_emu.bench.profile import read_profile
from nimbus_emu.errors import BadInput, TargetUnavailable
from nimbus_emu.language.document import default_firmware
from nimbus_emu.targets.base import EVERYTHING, Backend, Capability, Target
from nimbus_emu.targets.options import Choice, flag_of
from nimbus_emu.targets.port_revision import is_outdated, revision_of


def _kind(choice: Choice, name: str) -> type[Target]:
    if kind := choice.project.part(Target, name):
        return kind
    raise BadInput(f"there is no target `{name}`; choose from {', '.join(targets_of(choice))}")


def targets_of(choice: Choice) -> dict[str, type[Target]]:
    return choice.project.parts(Target)


def _check_options(choice: Choice) -> None:
    given = {field.name for field in fields(choice) if getattr(choice, field.name)}
    if foreign := sorted(given - {"target", "seed", "plugin", *_kind(choice, choice.name).OPTIONS}):
        able = [name for name, kind in targets_of(choice).items() if foreign[0] in kind.OPTIONS]
        raise BadInput(
            f"the {choice.name} cannot run --{flag_of(foreign[0])}; that is for {', '.join(able)}"
        )
    for one, other in (
        ("firmware", "image"),
        ("profile", "tunnel"),
        ("profile", "reprovision"),
        ("sanitize", "races"),
    ):
        if {one, other} <= given:
            raise BadInput(f"give --{one} or --{other}, not both")
    if choice.gdb_at and not re.fullmatch("start|crash|[1-9][0-9]{0,6}", choice.gdb_at):
        raise BadInput(f"--gdb-at {choice.gdb_at}: expected start, crash, or a step's number")
    if choice.profile and not (choice.image or choice.port):
        raise BadInput("--profile describes an --image or a --port; give one")
    if choice.elf and not (choice.image or choice.port):
        raise BadInput("--elf belongs to an --image or a --port; a build brings its own")


def prepare(choice: Choice) -> Backend:
    """Builds the firmware if need be."""
    _check_options(choice)
    with choice.project.in_use():
        dialect = read_profile(choice.profile) if choice.profile else default_firmware().dialect()
    try:
        backend = _kind(choice, choice.name).backend(choice, dialect)
    except TargetUnavailable as error:
        raise TargetUnavailable(f"{choice.name}: {error}") from error
    able = backend.capabilities - (EVERYTHING - dialect.abilities)
    backend = replace(backend, capabilities=able, dialect=dialect, project=choice.project)
    if choice.firmware and is_outdated(choice.firmware):
        lacks_hosts = revision_of(choice.firmware) == 1
        newer = able & {Capability.CURRENT_PORT, *[Capability.SERVICES] * lacks_hosts}
        advice = f"with this older firmware; run `nimbus-emu upgrade {choice.firmware}`"
        return replace(
            backend, capabilities=able - newer, remedies=(*backend.remedies, (advice, newer))
        )
    return backend


def options_for(choice: Choice, target: str) -> Choice:
    """`choice` for one side of a comparison, without the options that only the other side takes."""
    taken = {name: getattr(choice, name) for name in _kind(choice, target).OPTIONS}
    return Choice(target, seed=choice.seed, plugin=choice.plugin, **taken)


def examine(choice: Choice | None = None) -> dict[str, str]:
    """What stands between this machine and each target."""
    verdicts = {}
    for name, kind in targets_of(choice or Choice()).items():
        try:
            verdicts[name] = kind.doctor()
        except TargetUnavailable as objection:
            verdicts[name] = f"not usable: {objection}"
    return verdicts
