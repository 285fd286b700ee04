"""The files that describe the board to Wokwi."""

import json

_BOARD = {
    "type": "board-esp32-s3-devkitc-1",
    "id": "esp",
    "top": 0,
    "left": 0,
    # At Wokwi's usual cap of about 8 MHz, a TLS handshake would outlast the firmware's timeouts.
    "attrs": {"flashSize": "16", "psramSize": "8", "psramType": "octal", "cpuFrequency": "max"},
}
# Without these wires the simulation runs in total silence.
_WIRES = [["esp:TX", "$serialMonitor:RX", "", []], ["esp:RX", "$serialMonitor:TX", "", []]]

DIAGRAM = json.dumps({"version": 1, "parts": [_BOARD], "connections": _WIRES}, indent=2) + "\n"


def wokwi_toml(image_name: str, elf_name: str) -> str:
    return f'[wokwi]\nversion = 1\nfirmware = "{image_name}"\nelf = "{elf_name}"\n'
