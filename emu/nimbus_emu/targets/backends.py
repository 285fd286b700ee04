"""Turns a choice into a backend. Each target's module is imported only when it is chosen."""

import importlib.util
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from nimbus_emu.errors import BadInput, TargetUnavailable
from nimbus_emu.faults.backtrace import Elf
from nimbus_emu.targets.base import Backend, Capability, Dialect, Hardware, Target
from nimbus_emu.targets.choice import Choice
from nimbus_model.sources import FIRMWARE_DIR

_ALL = frozenset(Capability)
_ON_A_CHIP = _ALL - {
    Capability.EXACT_STACK,
    Capability.VIRTUAL_TIME,
    Capability.EXACT_HEAP,
    Capability.CARD,
    Capability.TRIPWIRE,
}
_OPTIONS = {
    "model": (),
    "native": ("firmware", "tunnel", "sanitize"),
    "qemu": ("firmware", "tunnel", "image", "elf", "profile"),
    "espemu": ("firmware", "image", "elf", "profile"),
    "wokwi": ("firmware", "image", "elf", "profile"),
    "board": ("port", "url", "reprovision", "elf", "profile"),
}


def _tunnelled(
    create: Callable[[Hardware], Target], carries_http: bool, hardware: Hardware
) -> Target:
    from nimbus_emu.targets.tunnel import Tunnelled

    return Tunnelled(create(hardware), carries_http)


def _through_serial(backend: Backend, carries_http: bool = True) -> Backend:
    return replace(backend, create=partial(_tunnelled, backend.create, carries_http))


def _dialect(choice: Choice) -> Dialect:
    from nimbus_emu.targets.image_profile import read_profile

    return read_profile(choice.profile) if choice.profile else Dialect()


def _sources(choice: Choice, build: str) -> str:
    origin = (
        f"the C++ firmware in {choice.firmware}" if choice.firmware else "the shipped C++ firmware"
    )
    checks = " under ASan and UBSan" if choice.sanitize else ""
    return f"{origin}{checks} (build {build.rpartition('-')[2]})"


class _Image(NamedTuple):
    path: Path
    # How to name it in a summary.
    firmware: str
    elf: Path | None


def _image(choice: Choice, variant: str) -> _Image:
    from nimbus_emu.targets.esp32s3_build import ELF_NAME, IMAGE_NAME, build_esp32s3
    from nimbus_emu.targets.image import check_elf, read_image

    if not choice.image:
        folder = build_esp32s3(choice.firmware or FIRMWARE_DIR, variant)
        return _Image(folder / IMAGE_NAME, _sources(choice, folder.name), folder / ELF_NAME)
    read_image(choice.image)
    elf = choice.elf
    if elf:
        check_elf(elf, choice.image)
    elif choice.image.name == IMAGE_NAME:
        # Where `build esp32s3` has put it.
        with suppress(BadInput):
            check_elf(built := choice.image.with_name(ELF_NAME), choice.image)
            elf = built
    return _Image(choice.image, f"the image {choice.image}", elf)


def _for_other_firmware(backend: Backend, dialect: Dialect, http_reaches: bool) -> Backend:
    able = backend.capabilities & {Capability.POWER} | {Capability.WRITES}
    able |= {Capability.HTTP} if http_reaches else set()
    able |= {Capability.SOFT_REBOOT} if dialect.reboot else set()
    return replace(backend, capabilities=able, dialect=dialect)


def _model(choice: Choice) -> Backend:
    from nimbus_emu.targets.model import ModelTarget

    return Backend(
        "model",
        "the Python model, not the C++ firmware",
        _ALL - {Capability.CPP, Capability.EXACT_STACK},
        ModelTarget,
    )


def _native(choice: Choice) -> Backend:
    from nimbus_emu.targets.native import NativeTarget
    from nimbus_emu.targets.native_build import build_native

    program = build_native(choice.firmware or FIRMWARE_DIR, choice.sanitize)
    able = _ALL - {Capability.EXACT_STACK} if choice.sanitize else _ALL
    backend = Backend(
        "native", _sources(choice, program.name), able, partial(NativeTarget, program), elf=program
    )
    if not choice.tunnel:
        return backend
    # Without sockets the heap has other figures.
    return _through_serial(
        replace(backend, capabilities=able - {Capability.EXACT_HEAP, Capability.TRIPWIRE})
    )


def _qemu(choice: Choice) -> Backend:
    from nimbus_emu.targets.qemu_program import find_qemu

    dialect, program = _dialect(choice), find_qemu()
    from nimbus_emu.targets.qemu import QemuTarget

    image, firmware, elf = _image(choice, "qemu")
    create = partial(QemuTarget, program, image, dialect.http_port)
    backend = Backend("qemu", firmware, _ON_A_CHIP, create, elf=elf)
    if not dialect.is_nimbus:
        return _for_other_firmware(backend, dialect, http_reaches=bool(dialect.http_port))
    return _through_serial(backend) if choice.tunnel else backend


def _espemu(choice: Choice) -> Backend:
    from nimbus_emu.targets.espemu import EspEmuTarget, find_espemu

    dialect, program = _dialect(choice), find_espemu()
    image, firmware, elf = _image(choice, "board")
    create = partial(EspEmuTarget, program, image, dialect.http_port)
    backend = Backend("espemu", firmware, _ON_A_CHIP, create, elf=elf)
    if not dialect.is_nimbus:
        return _for_other_firmware(backend, dialect, http_reaches=bool(dialect.http_port))
    # It cannot be kept from the internet and still reach the stand-ins by its own network.
    return _through_serial(backend)


def wokwi_token() -> str:
    if not importlib.util.find_spec("wokwi_client"):
        raise TargetUnavailable("needs wokwi-client: pip install 'wokwi-client~=0.5.1'")
    if token := os.environ.get("WOKWI_CLI_TOKEN"):
        return token
    raise TargetUnavailable("needs WOKWI_CLI_TOKEN. Get one at https://wokwi.com/dashboard/ci")


def _wokwi(choice: Choice) -> Backend:
    dialect, token = _dialect(choice), wokwi_token()
    from nimbus_emu.targets.wokwi import WokwiTarget

    image, firmware, elf = _image(choice, "wokwi")
    # The service has no power switch, and does not hand the flash back.
    able = _ON_A_CHIP - {Capability.POWER}
    backend = Backend("wokwi", firmware, able, partial(WokwiTarget, token, image), elf=elf)
    if not dialect.is_nimbus:
        return _for_other_firmware(backend, dialect, http_reaches=False)
    return _through_serial(backend)


def _open_board(port: str, url: str | None, dialect: Dialect, hardware: Hardware) -> Target:
    from nimbus_emu.targets.board import BoardTarget

    if hardware.state_dir:
        raise BadInput("a board keeps its own state; leave out --state")
    return BoardTarget(port, url, dialect)


def _board(choice: Choice) -> Backend:
    if not choice.port:
        raise BadInput("--target board needs --port")
    if choice.url and not choice.url.startswith(("http://", "https://")):
        raise BadInput(f"--url {choice.url} must start with http://")
    dialect = _dialect(choice)
    able = {Capability.CPP, Capability.NIMBUS, Capability.SOFT_REBOOT}
    backend = Backend(
        "board",
        f"whatever is flashed on {choice.port}",
        frozenset(able | {Capability.HTTP} if choice.url else able),
        partial(_open_board, choice.port, choice.url, dialect),
        elf=choice.elf and Elf(choice.elf).path,
    )
    if not dialect.is_nimbus:
        if not dialect.reboot:
            raise BadInput(
                f"{choice.profile}: a board's profile needs `reboot`, to start each scenario"
            )
        return _for_other_firmware(backend, dialect, http_reaches=bool(choice.url))
    if not choice.reprovision:
        return backend
    unable = {Capability.POWER, Capability.FLASH}
    return _through_serial(
        replace(backend, capabilities=_ON_A_CHIP - unable), carries_http=not choice.url
    )


def _check_options(choice: Choice) -> None:
    given = {field.name for field in fields(choice) if getattr(choice, field.name)}
    if foreign := sorted(given - {"target", "seed", *_OPTIONS[choice.name]}):
        able = [name for name, options in _OPTIONS.items() if foreign[0] in options]
        raise BadInput(
            f"the {choice.name} cannot run --{foreign[0]}; that is for {', '.join(able)}"
        )
    for one, other in (("firmware", "image"), ("profile", "tunnel"), ("profile", "reprovision")):
        if {one, other} <= given:
            raise BadInput(f"give --{one} or --{other}, not both")
    if choice.profile and not (choice.image or choice.port):
        raise BadInput("--profile describes an --image or a --port; give one")
    if choice.elf and not (choice.image or choice.port):
        raise BadInput("--elf belongs to an --image or a --port; a build brings its own")


def backend_for(choice: Choice) -> Backend:
    _check_options(choice)
    make = {
        "model": _model,
        "native": _native,
        "qemu": _qemu,
        "espemu": _espemu,
        "wokwi": _wokwi,
        "board": _board,
    }
    try:
        return make[choice.name](choice)
    except TargetUnavailable as error:
        raise TargetUnavailable(f"{choice.name}: {error}") from error


def options_for(choice: Choice, target: str) -> Choice:
    """`choice` for one side of a comparison, without the options that only the other side takes."""
    return Choice(
        target, seed=choice.seed, **{name: getattr(choice, name) for name in _OPTIONS[target]}
    )
