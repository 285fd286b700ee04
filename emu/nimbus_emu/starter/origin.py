"""Where this copy was installed from, so that a workflow can install the same."""

import importlib.metadata
import json
from urllib.parse import urlsplit

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def remote_source(record: str) -> str | None:
    """What to give pip on another machine, from the `direct_url.json` of PEP 610."""
    try:
        origin = json.loads(record)
        url = urlsplit(origin["url"])
        # A query may be a signature, and the workflow will be committed.
        if url.scheme == "file" or not url.hostname or url.hostname in _LOOPBACK or url.query:
            return None
        # So may a user name be a token. Only ssh needs it.
        user = f"{url.username}@" if url.scheme == "ssh" and url.username else ""
        source = f"{url.scheme}://{user}{url.netloc.rpartition('@')[2]}{url.path}"
        if vcs := origin.get("vcs_info"):
            source = f"{vcs['vcs']}+{source}@{vcs['commit_id']}"
    except (ValueError, KeyError, TypeError):
        return None
    folder = origin.get("subdirectory")
    return f"{source}#subdirectory={folder}" if folder else source


def install_source() -> str | None:
    """None for a copy that came from this machine."""
    try:
        record = importlib.metadata.distribution("nimbus-emu").read_text("direct_url.json")
    except importlib.metadata.PackageNotFoundError:
        return None
    return remote_source(record) if record else None
