"""The device's lights and preferences, as the agent's actions leave them."""

from nimbus_model.board.board import Board
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util import json

_REFUSALS = {"unsupported": "no such action"}


class Body:
    def __init__(self, board: Board, settings: Settings) -> None:
        self._board, self._settings = board, settings
        self._lights: json.Object | None = None
        self.screen = ""
        self.wants_restart = False

    def apply(self, action: json.Object) -> str:
        match action["type"]:
            case "led" | "lights":
                self._lights = action
            case "screen":
                self.screen = action["text"]
            case "config":
                if not self._merge_config(action):
                    return "it could not be stored"
            case "reboot":
                self.wants_restart = True
            case other:
                return _REFUSALS.get(other, "only the owner may change that, on the web page")
        self._board.log("I", "device", action["type"])
        return ""

    def to_json(self) -> json.Object:
        return {"lights": self._lights, "screen": self.screen, "config": self._config()}

    def _config(self) -> json.Json:
        stored = json.parse(self._settings.get("deviceConfig").encode())
        return None if stored is json.MALFORMED else json.copy(stored)

    def _merge_config(self, action: json.Object) -> bool:
        stored = self._config()
        known = stored if isinstance(stored, dict) else {}
        merged = {name: value for name, value in known.items() if name not in action} | action
        del merged["type"]
        settings = self._settings
        hiding = (name for name in action if settings.is_editable(name) and settings.get(name))
        is_stored = settings.set("deviceConfig", json.dump(merged).decode())
        return is_stored and all(settings.set(name, "") for name in hiding)
