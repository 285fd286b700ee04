"""The job summary on GitHub Actions."""

import html
from collections.abc import Iterator, Sequence
from pathlib import Path

from nimbus_emu.bench.suite import Result
from nimbus_emu.errors import BadInput
from nimbus_emu.reports.overview import is_bad, tally, worst_first
from nimbus_emu.reports.plain_text import clipped, without_controls

# GitHub drops a step's summary that is larger than this.
SUMMARY_BYTES_MAX = 1024 * 1024
_TEXT_MAX = 6000
_TABLE_START = (
    "<details><summary>All scenarios</summary><table>\n"
    "<tr><th>Result</th><th>Scenario</th><th>File</th><th>Seconds</th><th>Lowest heap</th></tr>\n"
)
_TABLE_END = "</table></details>\n\n"
_CUT = "The rest is left out, to stay within GitHub's limit. The log has every result.\n\n"


def _literal(text: str, tag: str = "code") -> str:
    """For use in an HTML block, where Markdown is off until the next blank line."""
    escaped = html.escape(without_controls(clipped(text, _TEXT_MAX))).replace("\n", "&#10;")
    return f"<{tag}>{escaped}</{tag}>"


def _row(result: Result) -> str:
    heap = "" if result.lowest_heap is None else f"{result.lowest_heap:,}"
    name, path = _literal(result.name), _literal(result.path)
    cells = (result.status, name, path, f"{result.seconds:.2f}", heap)
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>\n"


def _blocks(results: Sequence[Result], ran: str) -> Iterator[str]:
    bad = [result for result in worst_first(results) if is_bad(result)]
    yield f"## {'❌' if bad else '✅'} nimbus-emu: {tally(results)}\n\n<p>{_literal(ran)}</p>\n\n"
    for result in bad:
        yield f"<h3>{_literal(result.name)}</h3>{_literal(result.message, 'pre')}\n\n"
    yield _TABLE_START + "".join(map(_row, worst_first(results))) + _TABLE_END


def append_summary(path: Path, results: Sequence[Result], ran: str) -> None:
    """Earlier commands of the same step share the file, and so the limit."""
    try:
        with path.open("ab") as file:
            # The blank line ends whatever block the file ends with.
            start = b"\n\n" if file.tell() else b""
            room = SUMMARY_BYTES_MAX - file.tell() - len(start) - len(_CUT)
            if room < 0:
                return
            file.write(start)
            for block in map(str.encode, _blocks(results, ran)):
                room -= len(block)
                if room < 0:
                    file.write(_CUT.encode())
                    return
                file.write(block)
    except OSError as error:
        raise BadInput(f"cannot write GITHUB_STEP_SUMMARY, {path}: {error.strerror}") from error
