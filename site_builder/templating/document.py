"""A page as saved: its front matter and its body, divided as MkDocs divides them."""

import re
from dataclasses import dataclass
from typing import Any, Self

import yaml

MAY_HOLD_TAGS = re.compile(r"\{[{%]|#\}")

_YAML = re.compile(r"---[ \t]*\n(.*?\n)(?:\.\.\.|---)[ \t]*\n", re.DOTALL)
_MULTIMARKDOWN = re.compile(r"(?: {0,3}[\w-]+:.*(?:\n|$)(?:(?:    |\t).*\S.*\n)*)+", re.ASCII)


@dataclass(frozen=True)
class Document:
    head: str
    meta: dict[str, Any]
    body: str

    @classmethod
    def parse(cls, text: str) -> Self:
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        head, meta = _front_matter(text)
        body = text[len(head) :].lstrip("\n")
        return cls(text[: len(text) - len(body)], meta, body)

    @property
    def live(self) -> bool:
        return str(self.meta.get("live")).lower() != "false"

    @property
    def first_line(self) -> int:
        return self.head.count("\n") + 1

    @property
    def title_line(self) -> int:
        return self.head.count("\n", 0, self.head.find("\ntitle") + 1) + 1


def _front_matter(text: str) -> tuple[str, dict[str, Any]]:
    if block := _YAML.match(text):
        try:
            meta = yaml.load(block[1], getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        except yaml.YAMLError, ValueError:
            meta = None
        return (block[0], meta) if isinstance(meta, dict) else ("", {})
    # "Score: {{ x }}" on the first line is a sentence, though MkDocs would take it for a setting.
    if (block := _MULTIMARKDOWN.match(text)) and not MAY_HOLD_TAGS.search(block[0]):
        pairs = (line.partition(":") for line in block[0].splitlines())
        return block[0], {key.strip().lower(): value.strip() for key, _, value in pairs}
    return "", {}
