"""What `mkdocs serve` gains: it rebuilds as the lab changes and results land, and never gets stuck.

MkDocs reloads every open page after a rebuild. Ours are quiet: a live page asks for its own state,
moves its progress bars, and reloads only when its content has changed.
"""

from __future__ import annotations

import json
import logging
import re
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qs

from jinja2.bccache import Bucket, BytecodeCache

from site_builder.hosts.rendered_site import IDLE_SHARE, RenderedSite
from site_builder.renderers.html.markup import markup
from site_builder.sources.digests import digest

if TYPE_CHECKING:
    from wsgiref.types import StartResponse

    from mkdocs.livereload import LiveReloadServer

log = logging.getLogger("mkdocs.plugins.live_lab")

FILES: dict[str, bytes | Path] = {"assets/live-lab/preview.js": Path(__file__).with_name("preview.js")}
STATE = "/live-lab/state"
POLL = 0.1  # seconds between looks at the files; MkDocs' own is 0.5
COUNTS = re.compile(r'<progress[^>]*>[^<]*|<span class="ll-count">[^<]*')


class KeptTemplates(BytecodeCache):
    """MkDocs would compile the theme again for each save. Jinja checks that the source is still the same."""

    def __init__(self) -> None:
        self._kept: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._kept.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._kept[bucket.key] = bucket.bytecode_to_string()


class Preview:
    def __init__(self, rendered_site: Callable[[], RenderedSite | None]) -> None:
        self._rendered_site, self.templates = rendered_site, KeptTemplates()
        self._versions: dict[str, str] = {}
        self._failure: str | None = None
        self.is_current = False  # whether the plugin saw the last build to its end
        self._building = threading.Lock()
        self._gate = threading.Lock()  # holds requests during our builds, as MkDocs does during its own
        self._stopped = threading.Event()
        self._rest_until = 0.0

    def mark(self, path: str, html: str) -> str:
        """Adds the element that keeps an open page up to date."""
        self._versions[path] = digest(COUNTS.sub("", html))
        return html + markup("preview.html", page=path, version=self._versions[path], state=STATE)

    def attach(self, server: LiveReloadServer) -> None:
        self._server, self._builder = server, server.builder
        server.builder = self._build
        server.set_app(self._respond)
        _watch_closely(server)
        threading.Thread(target=self._watch, name="live-lab preview", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        with self._building:  # lets a build end before its lab and its folder go
            pass

    def _build(self) -> None:
        """After an exception MkDocs would leave all requests waiting."""
        with self._building:
            if self._stopped.is_set():
                return
            start, self.is_current = time.monotonic(), False
            try:
                self._builder()
                self._failure = None
            except (Exception, SystemExit) as error:
                self._failure = f"{type(error).__name__}: {error}"
                log.error(self._failure)
            self._rest_until = time.monotonic() + IDLE_SHARE * (time.monotonic() - start)

    def _watch(self) -> None:
        while not self._stopped.wait(POLL):
            with self._gate:
                self._refresh(results=True)

    def _refresh(self, *, results: bool) -> None:
        with self._building:
            is_due = not self._stopped.is_set() and self._is_due(results)
        if is_due:
            self._build()

    def _is_due(self, results: bool) -> bool:
        if not self.is_current:  # only an edit that MkDocs watches can mend it
            return False
        rendered_site = self._rendered_site()
        if (
            rendered_site is None
            or rendered_site.outdated()
            or any(e.includes_changed() for e in rendered_site.entries)
        ):
            return True
        is_rested = rendered_site.session.wait(0) or time.monotonic() > self._rest_until
        return results and is_rested and rendered_site.is_behind()

    def _respond(self, request: dict[str, Any], start: StartResponse) -> Iterable[bytes]:
        path = request["PATH_INFO"]
        if path.startswith("/livereload/"):
            return self._server.serve_request(request, start)
        with self._gate:
            if path == STATE:
                start("200 OK", [("Content-Type", "application/json"), ("Cache-Control", "no-store")])
                return [self._state(parse_qs(request["QUERY_STRING"]).get("page", [""])[0])]
            if path.endswith(("/", ".html")):
                self._refresh(results=False)  # a page asked for just after a save shows that save
                if self._failure:
                    start("500 Internal Server Error", [("Content-Type", "text/html; charset=utf-8")])
                    return [markup("failure.html", message=self._failure).encode()]
            return self._server.serve_request(request, start)

    def _state(self, page: str) -> bytes:
        rendered_site = self._rendered_site()
        progress = {
            work.name: [work.done, work.total]
            for work in (rendered_site.session.progress() if rendered_site else ())
        }
        return json.dumps({"version": self._versions.get(page), "progress": progress}).encode()


def _watch_closely(server: LiveReloadServer) -> None:
    """A watcher's interval is fixed when it is made, so the paths move to a new one."""
    from watchdog.observers.polling import PollingObserver

    paths = list(server._watched_paths)
    server._watched_paths.clear()
    server.observer, server.build_delay = PollingObserver(timeout=POLL), POLL / 5
    for path in paths:
        server.watch(path)
