"""What Telegram checks in the text of a message."""

import html
import re

from nimbus_emu.services.ledger import Refusal

_CHARACTERS_MAX = 4096
_RAW_BYTES_MAX = 32_768
_HTML_TAGS = {
    *("a", "b", "blockquote", "code", "del", "em", "i", "ins", "pre", "s", "span", "strike"),
    *("strong", "tg-emoji", "tg-spoiler", "u"),
}
_HTML_TAG = re.compile(r"<(/?)([^\s>]*)[^>]*>?")
_MARKDOWN_ENTITY = re.compile(
    r"\\[_*`\[]|```.*?```|`.*?`|\*.*?\*|_.*?_|\[.*?\](?:\(.*?\))?|([_*`\[])", re.DOTALL
)
_MARKDOWN_V2_LITERAL = re.compile(
    r"\\.|```.*?```|`.*?`|\]\(.*?\)|\|\||^>", re.DOTALL | re.MULTILINE
)


def bad_request(description: str) -> Refusal:
    return Refusal(400, f"Bad Request: {description}")


def _bad_entities(problem: str, text: str, at: int) -> Refusal:
    return bad_request(f"can't parse entities: {problem} at byte offset {len(text[:at].encode())}")


def _without_html(text: str) -> str:
    opened: list[re.Match[str]] = []
    for tag in _HTML_TAG.finditer(text):
        if not tag[1] and tag[2].lower() not in _HTML_TAGS:
            raise _bad_entities(f'Unsupported start tag "{tag[2]}"', text, tag.start())
        if not tag[1]:
            opened.append(tag)
        elif not opened or opened.pop()[2].lower() != tag[2].lower():
            raise _bad_entities("Unexpected end tag", text, tag.start())
    if opened:
        raise _bad_entities("Can't find end tag for the start tag", text, opened[-1].start())
    return html.unescape(_HTML_TAG.sub("", text))


def _without_markdown(text: str) -> str:
    for entity in _MARKDOWN_ENTITY.finditer(text):
        if entity[1]:
            raise _bad_entities("Can't find end of the entity starting", text, entity.start())
    return re.sub(r"\\([_*`\[])|\]\(.*?\)|[_*`\[]", r"\1", text)


def _without_markdown_v2(text: str) -> str:
    markup = _MARKDOWN_V2_LITERAL.sub("", text)
    if reserved := re.search(r"[()>#+\-=|{}.!]", markup):
        problem = (
            f"Character '{reserved[0]}' is reserved and must be escaped with the preceding '\\'"
        )
        raise bad_request(f"can't parse entities: {problem}")
    for mark in "*_~`":
        if markup.count(mark) % 2:
            raise _bad_entities("Can't find end of the entity starting", text, text.rfind(mark))
    return re.sub(r"\\(.)|\]\(.*?\)|[_*~`\[|]", r"\1", text, flags=re.DOTALL)


_PARSERS = {
    "html": _without_html,
    "markdown": _without_markdown,
    "markdownv2": _without_markdown_v2,
}


def visible_text(text: str, parse_mode: str) -> str:
    """The text as its reader sees it. Raises the refusal that Telegram would give."""
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        raise bad_request("strings must be encoded in UTF-8") from None
    if not text:
        raise bad_request("message text is empty")
    if size > _RAW_BYTES_MAX:
        raise bad_request("text is too long")
    if parse_mode:
        if parse_mode.lower() not in _PARSERS:
            raise bad_request("unsupported parse_mode")
        text = _PARSERS[parse_mode.lower()](text)
    if not text.strip(" \t\r\n"):
        raise bad_request("text must be non-empty")
    if len(text) > _CHARACTERS_MAX:
        raise bad_request("message is too long")
    return text
