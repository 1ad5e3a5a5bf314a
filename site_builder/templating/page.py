"""What a page function is given, and what it gives back."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import Any

from site_builder.content.basis import ReadLog
from site_builder.content.captions import CaptionNumber
from site_builder.content.listings import Listing
from site_builder.content.rows import Rows
from site_builder.content.wording import Wording, wording
from site_builder.data.provider import Provider
from site_builder.data.recording import Recording
from site_builder.data.statistics import Student, Uncertainty
from site_builder.errors import LabError
from site_builder.renderers.output import Output
from site_builder.templating.ids import Ids
from site_builder.templating.option_keys import OptionKeys
from site_builder.templating.student import MemoizedStudent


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
    ids: Ids = field(default_factory=Ids)
    keys: OptionKeys = field(default_factory=OptionKeys)
    _downloads: Counter[str] = field(default_factory=Counter)

    @cached_property
    def reads(self) -> ReadLog:
        return ReadLog(self.site.language)

    @cached_property
    def student(self) -> Student:
        return MemoizedStudent(self.provider.memo, self.path)

    @property
    def colors(self) -> Mapping[str, str]:
        """The site's pinned colours. Look keys up here, so that they count as used."""
        return self.keys.watch("colors", self.site.colors)

    def recording(self, name: str) -> Recording | None:
        """The record that an experiment's, function's or constant's value comes from, if it does."""
        if recording := self.provider.recording(name):
            self.reads.recordings[recording] = None
        return recording

    def wording(self, records: Rows, labels: Any, formats: Any, metrics: Iterable[str]) -> Wording:
        return wording(records, labels, formats, metrics, self.site.language)

    def uncertainty(self, error: str) -> Uncertainty:
        """From the option `error`."""
        return Uncertainty(error, self.student) if error == "ci" else Uncertainty(error)

    def caption_number(self, kind: str, id: str | None) -> CaptionNumber | None:
        """The number of the "Table" or "Figure" with this id. Without an id it has none."""
        if id is None:
            return None
        return self.ids.number(id) or self.ids.reserve(kind, id, (self.path, 1))

    def download_name(
        self, id: str | None, records: Rows | None, metrics: Sequence[str], keys: Sequence[str]
    ) -> str:
        """A name for a file of data, such as "methods-sweep-ap-by-width", that no other download has."""
        if id:
            return id
        path = PurePosixPath(self.path).with_suffix("")
        place = [part for part in path.parts if part != "index"]
        source = "data" if records is None or records.results is None else records.results.experiment
        subject = [source, *metrics[:3], *(["by", *keys] if keys else [])]
        name = "-".join(re.findall(r"\w+", " ".join(place + subject)))[:100]
        self._downloads[name] += 1
        return name if self._downloads[name] == 1 else f"{name}-{self._downloads[name]}"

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
