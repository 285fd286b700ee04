"""Where a host of a scenario listens."""

_USUAL_PORTS = (443, 80)


def addresses_of(host: str) -> list[str]:
    """Each as NAME:PORT, the main one first. A host may bring its own port."""
    return [host] if ":" in host else [f"{host}:{port}" for port in _USUAL_PORTS]


def name_of(host: str) -> str:
    return host.partition(":")[0]
