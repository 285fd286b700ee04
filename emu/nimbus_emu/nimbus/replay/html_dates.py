"""Reads the date of a message in an HTML export."""

import re
from contextlib import suppress
from datetime import UTC, datetime

# Telegram for macOS names the month in the language of the app.
_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
)
_MONTHS = {name: n for names in _MONTH_NAMES for n, name in enumerate(names.split(), 1)}
_DATE = re.compile(
    r"(?P<day>\d\d?)[. ](?P<month>\w+)[. ](?P<year>\d{4}),? (?P<time>\d\d:\d\d:\d\d)"
    r"(?: (?:UTC|GMT)(?P<zone>[+-]\d\d:?\d\d))?"
)


def dates_of(title: str) -> tuple[int | None, int | None]:
    """The time since 1970, and the same by the exporter's wall clock."""
    if found := _DATE.fullmatch(title.strip()):
        with suppress(ValueError):
            month = _MONTHS.get(found["month"].lower()) or int(found["month"])
            day = f"{found['year']}-{month:02}-{found['day']:0>2}"
            date = datetime.fromisoformat(f"{day}T{found['time']}{found['zone'] or 'Z'}")
            return int(date.timestamp()), int(date.replace(tzinfo=UTC).timestamp())
    return None, None
