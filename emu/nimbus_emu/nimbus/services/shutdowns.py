"""The days on which the providers shut their models down, from the notes in their SDKs."""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta

_MODELS_BY_DAY = {
    "2026-10-23": "gpt-4.1-nano o4-mini o3-mini o1 gpt-4-turbo gpt-4 gpt-3.5-turbo",
    "2026-12-11": "gpt-5 gpt-5-mini gpt-5-nano o3",
    "2027-01-06": "tts-1 tts-1-hd gpt-4o-mini-tts",
    "2027-01-14": "gpt-4.1 gpt-4.1-mini gpt-4o gpt-4o-mini",
    "2027-01-22": "claude-opus-4-5",
    "2027-02-26": "whisper-1 gpt-4o-transcribe gpt-4o-mini-transcribe",
    "2027-04-01": "gpt-5.4-nano gpt-5.1",
}
SHUTDOWNS = {
    model: date.fromisoformat(day)
    for day, models in _MODELS_BY_DAY.items()
    for model in models.split()
}
_NOTICE = timedelta(days=90)


def shutdown_warnings(settings: Mapping[str, Mapping[str, object]], today: date) -> Iterator[str]:
    """`settings` is a firmware's data/settings.json."""
    for name, rules in settings.items():
        day = SHUTDOWNS.get(str(rules.get("default")))
        if day and day < today + _NOTICE:
            when = "was shut down" if day <= today else "will be shut down"
            yield f"the default of {name}, {rules['default']}, {when} on {day}"
