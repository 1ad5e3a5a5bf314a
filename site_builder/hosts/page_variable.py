"""What a template gets as `page`: MkDocs' own page, as mkdocs-macros would see it."""

import copy
from collections.abc import Iterator, Mapping
from typing import Any

from mkdocs.structure.files import File
from mkdocs.structure.pages import Page
from mkdocs.utils.meta import get_data


class PageVariables(Mapping[str, Page]):
    """The pages by path. Templates run before the host has read them, so each is a copy, read on demand."""

    def __init__(self, files: Mapping[str, File], config: Any) -> None:
        self._files, self._config = files, config

    def __getitem__(self, path: str) -> Page:
        file = self._files[path]
        page = copy.copy(file.page) if file.page else Page(None, copy.copy(file), self._config)
        try:
            text = file.content_string
        except (OSError, ValueError):  # another plugin supplies the text
            text = ""
        page.markdown, page.meta = get_data(text)
        return page

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)
