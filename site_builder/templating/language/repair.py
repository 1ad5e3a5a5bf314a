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
    """The same parts as a template that Jinja can parse, with the same line numbers."""
    repairer = _Repairer(parts, environment)
    for index, part in enumerate(parts):
        if isinstance(part, Tag):
            repairer.visit(index, part)
    closers = repairer.close_blocks(leave_open=0)
    return [*repairer.parts, closers]


class _Repairer:
    def __init__(self, parts: list[Part], environment: Environment) -> None:
        self.parts, self._environment = list(parts), environment
        self._open_blocks: list[tuple[int, Tag]] = []  # each opening tag with its index, the innermost last
        self._saw_misspelt_tag = False  # which explains any tag that then lacks its partner

    def visit(self, index: int, tag: Tag) -> None:
        word = tag.keyword
        open_words = [opener.keyword for _, opener in self._open_blocks]
        is_end = word.startswith("end")
        is_stray_branch = word in ("else", "elif") and open_words[-1:] not in (["if"], ["for"])
        if word not in _KNOWN:
            self._saw_misspelt_tag = True
            self.parts[index] = _failing(tag, f"There is no tag {word!r}.{_meant(tag)}")
        elif is_end and word.removeprefix("end") in open_words:
            depth = len(open_words) - open_words[::-1].index(word.removeprefix("end"))
            inner_closers = self.close_blocks(leave_open=depth)
            self.parts[index] = inner_closers + self._closer(*self._open_blocks.pop(), _newlines(tag))
        elif is_end or is_stray_branch:
            message = f"{{% {word} %}} belongs to no open block."
            self.parts[index] = "" if self._saw_misspelt_tag else _failing(tag, message)
        else:
            if fault := _fault(tag, self._environment):
                self.parts[index] = _failing(tag, fault)
            if _opens(tag):
                self._open_blocks.append((index, tag))

    def close_blocks(self, leave_open: int) -> str:
        """Reports the innermost blocks as never closed, and gives the tags that close them."""
        closers = ""
        while len(self._open_blocks) > leave_open:
            index, opener = self._open_blocks.pop()
            if not self._saw_misspelt_tag:
                message = f"{{% {opener.keyword} %}} has no {{% end{opener.keyword} %}}."
                self.parts[index] = _failing(opener, message)
            closers += self._closer(index, opener)
        return closers

    def _closer(self, index: int, opener: Tag, newlines: str = "") -> str:
        was_replaced = self.parts[index] is not opener
        return f"{{% end{_stand_in(opener) if was_replaced else opener.keyword} {newlines}%}}"


def _meant(tag: Tag) -> str:
    if content(tag.text).startswith("("):
        return f" To show a value, write {{{{ {tag.keyword}{content(tag.text)} }}}}."
    word = f"end{content(tag.text)}" if tag.keyword == "end" else tag.keyword  # as in {% end if %}
    return suggest(word, _KNOWN - {"{{", "{#"})


def _opens(tag: Tag) -> bool:
    if tag.keyword == "raw":
        return False
    if tag.keyword == "set":  # it is a block unless it assigns
        return "=" not in tag.text.split("|")[0]
    return tag.keyword in _BLOCKS


def _fault(tag: Tag, environment: Environment) -> str | None:
    if tag.broken:
        return f"{_why_broken(tag.text.strip())} {_AS_TEXT}"
    if tag.keyword == "raw" and "endraw" not in tag.text:
        return "{% raw %} has no {% endraw %}."
    try:
        environment.parse(_as_whole_template(tag))
    except TemplateSyntaxError as error:
        spec = re.search(r":\s*([,.\d]+[a-z%]?)\s*-?\}\}$", tag.text)
        advice = f'For a format, write | fmt("{spec[1]}").' if spec else _AS_TEXT
        return f"Cannot read {' '.join(tag.text.split())}: {error.message}. {advice}"
    return None


def _as_whole_template(tag: Tag) -> str:
    """The tag with the partners that it needs, so that it can be parsed alone."""
    if tag.keyword in ("else", "elif"):
        return "{% if 1 %}" + tag.text + "{% endif %}"
    return tag.text + f"{{% end{tag.keyword} %}}" if _opens(tag) else tag.text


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
    """A tag of the same shape that reports the message when it runs."""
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
