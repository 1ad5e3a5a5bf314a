"""What a page function is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from site_builder.content.listings import Listing
from site_builder.errors import LabError
from site_builder.renderers.output import Output

if TYPE_CHECKING:
    from site_builder.data.provider import Provider


@dataclass(frozen=True)
class Site:
    """What the host knows, in terms that belong to no host."""

    docs_dir: Path
    cache_dir: Path
    link: Callable[[str, str], str]  # the URL of the second page from the first, both as paths in docs_dir
    source_url: str | None = None  # the repository's address for the project root, with a closing slash
    colors: Mapping[str, str] = field(default_factory=dict)  # the colour pinned to a series' name
    maths: bool = False  # whether formulas are typeset, and so checked
    language: str = "en"  # of the pages' prose, as a locale such as "de" or "pt_BR"
    config: Mapping[str, Any] = field(default_factory=dict, compare=False)  # what pages get as `config`
    pages: Mapping[str, Any] = field(default_factory=dict, compare=False)  # the host's own, by path: `page`
    preview: bool = False  # whether this is the preview that `serve` shows


@dataclass(frozen=True)
class Html:
    """Finished HTML, which Markdown never reads. A block stands alone; the rest flows in a sentence."""

    html: str
    block: bool = True
    text: str = ""  # what stands for it in a title
    content: object = None  # what it was rendered from


@dataclass(frozen=True)
class Page:
    """One rendering of one page. Page functions take it first, and add what they publish."""

    path: str  # in docs_dir, with forward slashes
    provider: Provider
    site: Site
    files: dict[str, bytes | Path] = field(default_factory=dict)  # by path in the built site
    numbers: dict[str, str] = field(default_factory=dict)  # as shown, by a label that outlasts edits
    notices: list[str] = field(default_factory=list)  # lines for the build's log
    listings: dict[str, Listing] = field(default_factory=dict)  # by anchor

    def own_error(self, error: LabError) -> LabError:
        """The error, with this page named in it if it lies in a file that the page includes."""
        if error.file == self.path:
            return error
        first, newline, rest = error.message.partition("\n")
        return type(error)(f"{first} (on the page {self.path}){newline}{rest}", error.file, error.line)

    @property
    def output(self) -> Output:
        """This page as renderers know it. What they publish lands in `files` and `notices`."""
        return Output(
            page=self.path,
            url=partial(self.site.link, self.path),
            cache_dir=self.site.cache_dir,
            memo=self.provider.memo,
            language=self.site.language,
            preview=self.site.preview,
            files=self.files,
            notices=self.notices,
        )
