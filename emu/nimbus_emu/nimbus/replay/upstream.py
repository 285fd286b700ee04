"""Passes a device's requests on to a real service. The secret is added here, so that it never
reaches the device, its flash or its log."""

import queue
import re
import threading
from dataclasses import dataclass
from urllib.parse import urlsplit

import requests

from nimbus_emu.errors import BadInput
from nimbus_emu.wire.http import Call, Response

# Longer than any wait that the device can be set to.
_TIMEOUT_S = 610
_OWN_HEADERS = ("host", "content-length", "connection")


@dataclass(frozen=True)
class Upstream:
    url: str
    # What the device sends, and what the service wants in its place.
    placeholder: str
    secret: str

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_usable = False
        if not is_usable:
            raise BadInput(f"{self.url}: expected a URL such as https://api.openai.com")
        if not (self.secret.isascii() and self.secret.isprintable()):
            raise BadInput(f"the key for {self.url} has a character that no key has")

    def url_of(self, target: str) -> str:
        origin = self.url.rstrip("/")
        # People give a provider's address with its version, which is not always /v1.
        if target.startswith("/v1/") and re.search(r"/v[0-9]", urlsplit(origin).path):
            target = target[3:]
        return origin + target.replace(self.placeholder, self.secret)


class Forwarder:
    def __init__(self) -> None:
        self._finished: queue.SimpleQueue[tuple[Call, Response | str]] = queue.SimpleQueue()

    def forward(self, upstream: Upstream, call: Call) -> None:
        threading.Thread(target=self._fetch, args=(upstream, call), daemon=True).start()

    def deliver(self) -> list[str]:
        """Call it on the device's thread. Returns what went wrong upstream."""
        problems = []
        while not self._finished.empty():
            call, outcome = self._finished.get()
            if isinstance(outcome, str):
                problems.append(outcome)
                call.respond(Response(0))
            else:
                call.respond(outcome)
        return problems

    def _fetch(self, upstream: Upstream, call: Call) -> None:
        request = call.request
        headers = {
            name: value.replace(upstream.placeholder, upstream.secret).strip()
            for name, value in request.headers.items()
            if name not in _OWN_HEADERS
        }
        try:
            answer = requests.request(
                request.method,
                upstream.url_of(request.target),
                headers=headers,
                data=request.body,
                timeout=_TIMEOUT_S,
                allow_redirects=False,
            )
        except requests.RequestException as error:
            # Its text has the URL, and so perhaps the bot token.
            self._finished.put((call, f"{upstream.url}: {type(error).__name__}"))
            return
        kept = {"content-type": answer.headers.get("content-type", "")}
        if "retry-after" in answer.headers:
            kept["retry-after"] = answer.headers["retry-after"]
        body = answer.content
        # A refusal may quote the key, and the device passes its words on to the owner.
        if not answer.ok and upstream.secret:
            body = body.replace(upstream.secret.encode(), upstream.placeholder.encode())
        self._finished.put((call, Response(answer.status_code, body, kept)))
