"""Tells the user where a live device will not do what its settings seem to say."""

from collections.abc import Collection, Iterator, Mapping
from urllib.parse import parse_qsl

from nimbus_emu.nimbus.firmware import SETTING_PREFIXES
from nimbus_emu.nimbus.stand_ins import HOSTS, SECRETS
from nimbus_emu.wire.http import Request


def settings_in(request: Request) -> dict[str, str]:
    """What it asks the device to change."""
    if (request.method, request.path) != ("POST", "/api/orch"):
        return {}
    body = request.data
    if not isinstance(body, dict):
        body = dict(parse_qsl(request.body.decode(errors="replace")))
    return {name: value for name, value in (request.query | body).items() if isinstance(value, str)}


def is_placeholder(service: str, secret: str) -> bool:
    # A bot token's placeholder carries the real bot's id.
    return secret.rpartition(":")[2] == SECRETS[service].rpartition(":")[2]


def notes_on(settings: Mapping[str, str], upstreams: Collection[str]) -> Iterator[str]:
    for service, prefix in SETTING_PREFIXES.items():
        base, usual = settings.get(f"{prefix}Base"), f"https://{HOSTS[service]}"
        if base and base != usual:
            yield (
                f"{base} ({prefix}Base) is not contacted, because an emulated device reaches only "
                f"the hosts on the command line. Restart with --{service} {base}"
            )
        secret = settings.get("tgToken" if service == "telegram" else f"{prefix}Key")
        if secret == "" and service in upstreams and service != "custom":
            yield f"the device's key for {service} is removed, so it will not use --{service}"
        elif secret and not is_placeholder(service, secret):
            yield (
                f"{service} gets the key that is set on the device, not the environment's"
                if service in upstreams
                else f"the stand-in for {service} refuses the key that is set on the device. "
                f"To reach the real service, restart with --{service} URL"
            )
    first = (settings.get("orchHost") or settings.get("provPrio", "")).partition(",")[0].strip()
    real = [name for name in ("openai", "anthropic", "custom") if name in upstreams]
    if first and real and first not in real:
        setting = "orchHost" if settings.get("orchHost") else "provPrio"
        yield (
            f"the device asks {first} first, which is a stand-in that echoes. "
            f"To change that, pass --set {setting}={real[0]}"
        )
