"""Where a template tag ends. Its strings may hold anything, backticks and closing braces too."""

import re

_PART = re.compile(
    r"""
      (?P<string> "(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+' )
    | (?P<open> \{(?!%) )
    | (?P<close> %?\} )
    | (?P<illegal> ["'`$\\] | \{% )
    """,
    re.VERBOSE | re.DOTALL,
)
_COMMENT = re.compile(r"\{#(?:[^{}\n]*?|[\s-](?:(?!\{#[\s-]).)*?)#\}", re.DOTALL)  # but not {#id}
_LIKELY_END = re.compile(r"[%}]\}|(?=\{[{%])|$", re.MULTILINE)
_KEYWORD = re.compile(r"\{%[-+]?\s*(\w*)")


def tag_end(text: str, start: int) -> int | None:
    """The end of the tag that opens at `start`, or None if it is not well formed."""
    if text.startswith("{#", start):
        return comment.end() if (comment := _COMMENT.match(text, start)) else None
    statement, depth = text.startswith("{%", start), 0
    for part in _PART.finditer(text, start + 2):
        if part["illegal"] or text.startswith("{{", part.start()):
            return None
        if part["close"] and depth == 0:
            if statement:
                return part.end() if part["close"] == "%}" else None
            return part.end() + 1 if text.startswith("}}", part.start()) else None
        depth += bool(part["open"]) - bool(part["close"])
    return None


def broken_tag_end(text: str, start: int) -> int:
    """Where a tag that is not well formed was meant to end, so that the prose after it is left alone."""
    limit = _LIKELY_END.search(text, start + 2)
    assert limit  # at the end of the line, if no sooner
    depth = 0
    for part in _PART.finditer(text, start + 2, limit.start()):
        if part["close"] and depth == 0:
            return part.end()
        depth += bool(part["open"]) - bool(part["close"])
    return limit.end()


def keyword(tag: str) -> str:
    """A statement's first word; for an expression or a comment, its opening braces."""
    return word[1] if (word := _KEYWORD.match(tag)) else tag[:2]


def content(tag: str) -> str:
    """What a tag says, on one line, without its braces and keyword."""
    inner = tag[word.end() if (word := _KEYWORD.match(tag)) else 2 : -2]
    return " ".join(inner.removeprefix("-").removesuffix("-").split())
