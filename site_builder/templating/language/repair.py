"""Jinja stops at the first syntax error. This swaps each bad tag for one that reports its fault."""

import re
import textwrap
from dataclasses import replace

from jinja2 import Environment, TemplateSyntaxError

from site_builder.errors import suggest
from site_builder.templating.language.tags import content
from site_builder.templating.language.translate import Part, Tag

_BLOCKS = ("if", "for", "claim", "live", "macro", "call", "block", "with", "filter", "set", "raw")
_SINGLES = ("include", "extends", "import", "from", "do", "break", "continue", "{{", "{#")
_KNOWN = {*_BLOCKS, *_SINGLES, "else", "elif", *(f"end{word}" for word in _BLOCKS)}
_AS_TEXT = "To show braces as text, put them in backticks or write \\{."


def repair(parts: list[Part], environment: Environment) -> list[Part]:
    parts = list(parts)
    opened: list[tuple[int, Tag]] = []
    misspelt = False  # then a tag without its partner is no news

    def close(count: int) -> str:
        closers = ""
        while len(opened) > count:
            index, tag = opened.pop()
            if not misspelt:
                parts[index] = _failing(tag, f"{{% {tag.keyword} %}} has no {{% end{tag.keyword} %}}.")
            closers += f"{{% end{_stand_in(tag) if parts[index] is not tag else tag.keyword} %}}"
        return closers

    for index, tag in enumerate(list(parts)):
        if not isinstance(tag, Tag):
            continue
        word, words = tag.keyword, [each.keyword for _, each in opened]
        if word not in _KNOWN:
            misspelt = True
            parts[index] = _failing(tag, f"There is no tag {word!r}.{_meant(tag)}")
        elif word.startswith("end") and word[3:] in words:
            closers = close(len(words) - words[::-1].index(word[3:]))
            start, opener = opened.pop()
            name = opener.keyword if parts[start] is opener else _stand_in(opener)
            parts[index] = closers + f"{{% end{name} {_newlines(tag)}%}}"
        elif word.startswith("end") or (word in ("else", "elif") and words[-1:] not in (["if"], ["for"])):
            parts[index] = "" if misspelt else _failing(tag, f"{{% {word} %}} belongs to no open block.")
        else:
            if fault := _fault(tag, environment):
                parts[index] = _failing(tag, fault)
            if _opens(tag):
                opened.append((index, tag))
    closers = close(0)
    return [*parts, closers]


def _meant(tag: Tag) -> str:
    if content(tag.text).startswith("("):
        return f" To show a value, write {{{{ {tag.keyword}{content(tag.text)} }}}}."
    return suggest(f"end{content(tag.text)}" if tag.keyword == "end" else tag.keyword, _KNOWN - {"{{", "{#"})


def _opens(tag: Tag) -> bool:
    if tag.keyword == "raw":
        return False
    return "=" not in tag.text.split("|")[0] if tag.keyword == "set" else tag.keyword in _BLOCKS


def _fault(tag: Tag, environment: Environment) -> str | None:
    if tag.broken:
        return f"{_why_broken(tag.text.strip())} {_AS_TEXT}"
    if tag.keyword == "raw" and "endraw" not in tag.text:
        return "{% raw %} has no {% endraw %}."
    before = "{% if 1 %}" if tag.keyword in ("else", "elif") else ""
    after = "{% endif %}" if before else f"{{% end{tag.keyword} %}}" if _opens(tag) else ""
    try:
        environment.parse(before + tag.text + after)
    except TemplateSyntaxError as error:
        spec = re.search(r":\s*([,.\d]+[a-z%]?)\s*-?\}\}$", tag.text)
        advice = f'For a format, write | fmt("{spec[1]}").' if spec else _AS_TEXT
        return f"Cannot read {' '.join(tag.text.split())}: {error.message}. {advice}"
    return None


def _why_broken(text: str) -> str:
    closer = "}}" if text.startswith("{{") else "%}"
    ending = re.search(r"[%}]?\}$", text)
    if ending is None:
        start = textwrap.shorten(text, 40, placeholder=" …")
        return f'The tag that starts with "{start}" is not closed. End it with {closer}.'
    if ending[0] != closer:
        return f'The tag "{text}" is not closed. End it with {closer}, not with {ending[0]}.'
    return f'The tag "{text}" has a stray quote, bracket or sign.'


def _stand_in(tag: Tag) -> str:
    """The block that replaces a faulty one. Its body is skipped, as it may lack the names that it needs."""
    return "claim" if tag.keyword == "claim" else "if"


def _failing(tag: Tag, message: str) -> Tag:
    failure = f"_run.fail({message!r}) {_newlines(tag)}"
    if tag.keyword in ("macro", "import", "from", "extends") or (tag.keyword == "set" and _opens(tag)):
        failure = f"_run.give_up({failure})"  # the rest of the page would miss what it defines
    if tag.keyword == "elif" and "belongs" not in message:
        text = f"{{% elif {failure} %}}"
    elif _opens(tag):
        text = f"{{% {_stand_in(tag)} {failure} %}}"
    elif tag.keyword == "set" and (names := re.match(r"\W*set\s+(\w+(?:\s*[,.]\s*\w+)*)\s*=", tag.text)):
        text = f"{{% set {names[1]} = {failure} %}}"
    else:
        text = f"{{{{ {failure} }}}}"
    return replace(tag, text=text, broken=False)


def _newlines(tag: Tag) -> str:
    return "\n" * tag.text.count("\n")
