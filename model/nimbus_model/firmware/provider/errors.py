"""What a provider's error says, and whether asking again can help."""

import re

from nimbus_model.firmware.net.http_client import Failure, HttpResult
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import cap_utf8, one_line

_CAUSE_MAX = 300
_LONG_RUN = re.compile(r"\w{24,}", re.ASCII)
_PLACES = (("error", "message"), ("error",), ("message",), ("detail",))


def _is_secret(word: str, key: str) -> bool:
    if (key and key in word) or "***" in word or word.startswith("sk-"):
        return True
    return any(re.search("[0-9]", run) for run in _LONG_RUN.findall(word))


def cause_in(body: bytes, key: str) -> str:
    error = json.parse(body)
    found = (json.get(error, *place) for place in _PLACES)
    words = one_line(next((each for each in found if isinstance(each, str)), "")).split(" ")
    scrubbed = ("[key]" if _is_secret(word, key) else word for word in words if word)
    return cap_utf8(" ".join(scrubbed), _CAUSE_MAX)


def is_lasting(result: HttpResult) -> bool:
    if result.failure:
        return result.failure is Failure.TOO_LARGE
    if result.status == 429:
        return b"insufficient_quota" in result.body.lower()
    return result.status // 100 == 4 and result.status not in (408, 409)


def gist_of(problem: str) -> str:
    return problem.partition(":")[0]
