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
        self._in_nav = {path: copy.copy(file.page) for path, file in files.items() if file.page}

    def __getitem__(self, path: str) -> Page:
        page = self._read(path)
        for side in ("previous_page", "next_page"):
            if (neighbour := getattr(page, side)) and neighbour.file.src_uri in self._files:
                setattr(page, side, self._read(neighbour.file.src_uri))
        return page

    def _read(self, path: str) -> Page:
        file = self._files[path]
        page = copy.copy(self._in_nav.get(path)) or Page(None, copy.copy(file), self._config)
        try:
            text = file.content_string
        except OSError, ValueError:  # another plugin supplies the text
            text = ""
        page.markdown, page.meta = get_data(text)
        return page

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)
