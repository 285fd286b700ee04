"""Says why YAML was refused, in terms of what its author typed."""

import re

import yaml

HASH = "YAML reads ` #` as a comment; put the text in quotes, or a space after a comment's #"
NULL = "`null`, `~` and an empty value are not text; put the text in quotes"

_ADVICE = {
    "mapping values|start any token|alphabetic or numeric|entries are not allowed": (
        "put text that contains `: ` or starts with a symbol in quotes"
    ),
    "escape|hexdecimal": "a \\ in double quotes starts an escape, so use single quotes",
}
_GOES_ON_AFTER_QUOTES = re.compile(r""": +("[^"]*"|'[^']*'|\[[^\]]*\]) *\w""")
_ODD_SPACE = "[\xa0\u2007\u202f\u3000]"
_ODD_SPACE_IN_LAYOUT = re.compile(rf"(?m)^[ -]*(?:\w[\w-]*:)?{_ODD_SPACE}")
_CURLY_QUOTE = re.compile("(^|[-:,{[]) *[\u2018\u201c\u201e]")


def syntax_problem(error: yaml.MarkedYAMLError, line: int, typed: str) -> str:
    if re.match(r" *\t", typed):
        return "indented with a tab; YAML needs spaces"
    if typed.startswith("```"):
        return "a Markdown fence; remove the lines with ```"
    problem = f"not valid YAML: {error.problem}"
    for symptom, advice in _ADVICE.items():
        if re.search(symptom, problem):
            return f"{problem}; {advice}"
    if _GOES_ON_AFTER_QUOTES.search(typed):
        return f"{problem}; put the whole text in quotes, and double a ' inside single quotes"
    if error.context_mark and error.context_mark.line + 1 != line:
        problem += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    return problem


def lookalikes(text: str, typed: str) -> str:
    """A note on characters that pass for YAML's own, as pasting from a web page leaves them."""
    # In the layout, such a space often shows as an error on another line.
    if found := _ODD_SPACE_IN_LAYOUT.search(text):
        line = text.count("\n", 0, found.start()) + 1
        return f"\nLine {line} has a no-break or wide space where YAML needs a plain one."
    if re.search(_ODD_SPACE, typed):
        return "\nThis line has a no-break or wide space, which YAML reads as text."
    if _CURLY_QUOTE.search(typed):
        return "\nCurly quotes are text to YAML; quote with \" or '."
    return ""
