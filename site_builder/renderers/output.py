"""What a renderer is told about the place where its result goes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from site_builder.sources.memo import Memo


@dataclass(frozen=True)
class Output:
    """One page of a site. A renderer adds to it the files and notices that the page needs."""

    page: str  # its path in the docs folder, with forward slashes
    url: Callable[[str], str]  # the URL from this page of a file, given its path in the built site
    cache_dir: Path
    memo: Memo  # keeps slow, pure work between builds
    language: str = "en"
    preview: bool = False  # under `serve`, which skips slow extras such as the pictures of charts
    files: dict[str, bytes | Path] = field(default_factory=dict)  # by path in the built site
    notices: list[str] = field(default_factory=list)  # lines for the build's log

    def publish(self, path: str, content: bytes | Path) -> str:
        """Adds a file to the built site, and gives its URL from this page."""
        self.files[path] = content
        return self.url(path)
