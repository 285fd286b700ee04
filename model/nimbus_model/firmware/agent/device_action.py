"""The validator for what the agent may do to the device."""

from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import cap_utf8, lowercase

_TYPES = ("led", "lights", "tts", "screen", "reboot", "orch_model", "config")
_RANGES = {
    "ledBrightness": (0, 255),
    "attnHoldMs": (30_000, 1_800_000),
    "sfxLvlN": (0, 3),
    "sfxLvlO": (0, 3),
    "sfxVol": (0, 100),
}
_CHOICES = {
    "posture": ("dark", "calm", "full"),
    "profile": ("battery_saver", "balanced", "desk"),
    "ttsProv": ("mistral", "openai"),
    "sttProv": ("mistral", "openai"),
    "sfxTheme": ("pulse",),
}
_PROTECTED = {
    *("password", "token", "connector", "allowlist", "orchhost", "fabric", "loops"),
    *("providerpriority", "provprio", "orchpriority", "tgtoken", "tgallow", "sysprompt"),
    *("orchloop", "budget", "tlsslots"),
}


def _is_protected(name: str) -> bool:
    return lowercase(name).endswith("key") or lowercase(name) in _PROTECTED


def _lights(on: bool) -> json.Object:
    return {"type": "lights", "value": "full" if on else "off"}


def _led(request: json.Json) -> json.Object:
    mode = json.text(request, "mode")
    if mode in ("off", "none", "clear", "dark", "black"):
        return _lights(False)
    known = mode in ("spinner", "pulse", "flash", "rainbow")
    action: json.Object = {"type": "led", "mode": mode if known else "solid"}
    for name, usual in (("r", 0), ("g", 120), ("b", 255), ("brightness", None)):
        given = json.integer(request, name)
        if (level := usual if given is None else given) is not None:
            action[name] = max(0, min(level, 255))
    return action


def _config(request: json.Json) -> json.Object:
    if isinstance(request, dict) and any(map(_is_protected, request)):
        return {"type": "protected-BLOCKED"}
    action: json.Object = {"type": "config"}
    for name, (lowest, highest) in _RANGES.items():
        if (level := json.integer(request, name)) is not None:
            action[name] = max(lowest, min(level, highest))
    for name, choices in _CHOICES.items():
        if json.text(request, name) in choices:
            action[name] = request[name]
    for name in ("theme", "ttsVoice", "devName"):
        text = cap_utf8(json.text(request, name), 24)
        if text and all(" " <= letter <= "~" for letter in text):
            action[name] = text
    for name in ("ttsOn", "sleepOvr", "brightOvr"):
        if json.boolean(request, name) is not None:
            action[name] = request[name]
    return action


def _of_type(kind: str, body: json.Json) -> json.Object:
    def value(name: str) -> str:
        return json.text(body, name) if isinstance(body, dict) else json.text(body)

    match kind:
        case "led":
            return _led(body)
        case "lights":
            return _lights(value("value") != "off")
        case "tts":
            return {"type": kind, "text": cap_utf8(value("text"), 400)}
        case "screen":
            return {"type": kind, "text": cap_utf8(value("text"), 200)}
        case "reboot":
            return {"type": kind}
        case "config":
            return _config(body)
        case "orch_model":
            provider, model = json.text(body, "provider"), json.text(body, "model")
            return {"type": kind, "provider": cap_utf8(provider, 15), "model": cap_utf8(model, 39)}
    return {"type": "unsupported"}


def validate_device_action(request: json.Object) -> json.Object:
    if isinstance(request.get("type"), str):
        return _of_type(request["type"], request)
    for kind in _TYPES:
        if request.get(kind) is not None and request[kind] is not False:
            return _of_type(kind, request[kind])
    return {"type": "unsupported"}
