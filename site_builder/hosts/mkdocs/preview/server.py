"""Stands between MkDocs' server and its builds, and decides when to build what.

MkDocs reloads every open page after any edit. Here a page asks for its own state, moves its progress bars,
and reloads only when it has changed. A page that is asked for just after a save shows that save.
"""

import contextlib
import json
import logging
import posixpath
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs
from wsgiref.types import StartResponse

from mkdocs.config.defaults import MkDocsConfig
lazy from mkdocs.livereload import LiveReloadServer

from site_builder.hosts.console import report_of
from site_builder.hosts.mkdocs import internals
from site_builder.hosts.mkdocs.preview.complaints import complaints, explanation
from site_builder.hosts.mkdocs.preview.edits import Edits
from site_builder.hosts.mkdocs.preview.kept_build import KeptBuild
from site_builder.hosts.mkdocs.preview.page_events import STATE_URL, PageEvents
from site_builder.hosts.mkdocs.preview.turns import Turns
from site_builder.hosts.mkdocs.preview.watched_files import WatchedFiles
from site_builder.hosts.rendered_site import IDLE_SHARE, RenderedSite
from site_builder.renderers.html.markup import markup

log = logging.getLogger("mkdocs.plugins.live_lab")

POLL = 0.1  # seconds between looks at the files; MkDocs' own is 0.5
SETTLE = 0.03  # seconds for an editor to finish a save that it makes by renaming files
HEAD_START = 0.5  # seconds that the open page has to itself after an edit to the lab
SCRIPTS = {f"assets/live-lab/{name}": Path(__file__).with_name(name) for name in ("preview.js", "place.js")}


class Preview:
    """With `whole_builds`, it leaves every change to a build by MkDocs, as `--dirty` and `--clean` ask."""

    def __init__(self, *, whole_builds: bool) -> None:
        self._whole_builds = whole_builds
        self._events, self._files, self._turns = PageEvents(), WatchedFiles(), Turns()
        self._site: RenderedSite | None = None  # if the last build came to its end
        self._kept: KeptBuild | None = None  # if, besides, no other plugin needs whole builds
        self._failure: str | None = None
        self._is_strict = self._is_build_wanted = False
        self._logged_errors: list[str] = []
        self._rest_until = 0.0
        self._stopped = threading.Event()

    # For the plugin

    def join(self, config: MkDocsConfig) -> dict[str, Path]:
        """Called as a build begins, before it reads any page. Gives the files that the site needs."""
        self._events.join(config)
        self._is_strict = config.strict
        self._files.add(filter(None, [config.docs_dir, config.config_file_path, config.theme.custom_dir]))
        return SCRIPTS

    def keep(self, site: RenderedSite, plugin: object) -> None:
        """Called as a build ends. Any other plugin may carry something from one page to another."""
        self._site, steps = site, self._events.steps
        assert steps
        others = [each for each in steps.config.plugins.values() if each not in (plugin, self._events)]
        if not self._whole_builds and all(map(internals.is_search, others)):
            self._kept = KeptBuild(steps, self._events, site)
        self._files.add(path for paths in self._events.files_read.values() for path in paths)

    def log_errors(self, errors: list[str]) -> None:
        self._logged_errors = errors
        if errors:  # an error in the log would end a build with --strict
            log.log(logging.INFO if self._is_strict else logging.ERROR, report_of(errors))

    def attach(self, server: LiveReloadServer) -> None:
        self._server, self._builder = server, server.builder
        self._paths_to_watch = internals.stop_watching(server)
        server.builder = self._want_build  # for a plugin that watches in its own way
        self._is_build_wanted = self._site is None  # `serve --clean` passes its first build off as a real one
        server.set_app(self._respond)
        threading.Thread(target=self._watch, name="live-lab preview", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        with self._turns.urgent():  # lets a build end before its session and its folder go
            pass

    # Following changes

    def _watch(self) -> None:
        pause = POLL
        while not self._stopped.wait(pause):
            start = time.thread_time()
            with self._turns.urgent():
                self._follow_edits()
            looking = time.thread_time() - start
            is_busy = self._follow_results()
            pause = 0 if is_busy else min(max(POLL, IDLE_SHARE * looking), 5 * POLL)

    def _follow_edits(self) -> None:
        if self._stopped.is_set():
            return
        self._files.add(self._paths_to_watch())
        changed = self._files.changes()
        edits = self._edits_of(changed)
        if edits is None:
            time.sleep(SETTLE)
            edits = self._edits_of(changed | self._files.changes())
        if edits is None or self._is_build_wanted:
            self._build()
            internals.reload_browsers(self._server)
        elif self._kept and (site := self._site):
            session = site.session
            with self._or_else_a_whole_build():
                self._kept.follow(edits)
            if edits.static_files:
                internals.reload_browsers(self._server)
            if site.session is not session:
                self._rest_until = time.monotonic() + HEAD_START
        elif self._site and (self._site.outdated() or self._site.includes_changed()):
            self._build()

    def _edits_of(self, changed: set[str]) -> Edits | None:
        """None if they need a whole build."""
        if self._kept:
            return self._kept.edits_of(changed)
        return None if changed else Edits()

    def _follow_results(self) -> bool:
        """Renders pages that are behind, for a moment. Says whether to go on at once."""
        start = time.monotonic()
        while time.monotonic() < start + POLL:
            with self._turns.patient():
                if not self._catch_up():
                    return False
        self._rest_if_trials_run(start)
        return True

    def _rest_if_trials_run(self, start: float) -> None:
        """They need the processors, so background work that began at `start` is followed by a pause."""
        if self._site and not self._site.session.wait(0):
            now = time.monotonic()
            self._rest_until = max(self._rest_until, now + IDLE_SHARE * (now - start))

    def _catch_up(self) -> bool:
        """Takes one step, and says whether there was one to take."""
        site = self._site
        if site is None or self._stopped.is_set():
            return False
        is_resting = time.monotonic() < self._rest_until
        if self._kept is None:
            is_due = site.is_behind() and (site.session.wait(0) or not is_resting)
            if is_due:
                self._build()
            return is_due
        if is_resting:
            return False
        with self._or_else_a_whole_build():
            if self._kept.render_next():
                return True
        if site.errors != self._logged_errors:
            self.log_errors(site.errors)
        return False

    def _want_build(self) -> None:
        self._is_build_wanted = True

    def _build(self) -> None:
        """A whole build, by MkDocs. After an exception, MkDocs itself would leave all requests waiting."""
        start = time.monotonic()
        self._site = self._kept = self._failure = None
        self._is_build_wanted = False
        with complaints() as logged:
            try:
                self._builder()
            except (Exception, SystemExit) as error:
                self._site = self._kept = None
                self._failure = explanation(error, logged)
                log.error(f"{type(error).__name__}: {error}")
        self._rest_until = time.monotonic() + IDLE_SHARE * (time.monotonic() - start)

    @contextlib.contextmanager
    def _or_else_a_whole_build(self) -> Iterator[None]:
        """Whatever goes wrong with a single page, a whole build reports it as MkDocs would."""
        with complaints() as logged:
            try:
                yield
                has_failed = self._is_strict and bool(logged)
            except Exception:
                log.debug("A page could not be built alone.", exc_info=True)
                has_failed = True
        if has_failed:
            self._build()
            internals.reload_browsers(self._server)

    # Answering requests

    def _respond(self, request: dict[str, Any], start: StartResponse) -> Iterable[bytes]:
        path = request["PATH_INFO"].encode("latin-1").decode(errors="ignore")
        if path.startswith("/livereload/"):
            return self._server.serve_request(request, start)
        if path == STATE_URL:
            page = parse_qs(request["QUERY_STRING"]).get("page", [""])[0]
            start("200 OK", [("Content-Type", "application/json"), ("Cache-Control", "no-store")])
            with self._up_to_date(page):
                return [self._state(page)]
        built_file = path.removeprefix(self._server.mount_path) + ("index.html" if path.endswith("/") else "")
        is_page = built_file.endswith(".html")
        with self._up_to_date(posixpath.normpath(f"/{built_file}").lstrip("/"), look=is_page):
            if is_page and self._failure:
                start("500 Internal Server Error", [("Content-Type", "text/html; charset=utf-8")])
                return [markup("status/failure.html", message=self._failure).encode()]
            return self._server.serve_request(request, start)

    @contextlib.contextmanager
    def _up_to_date(self, built_file: str, *, look: bool = False) -> Iterator[None]:
        """Holds the turn once the file is up to date. The search index takes many turns, so no save waits."""
        with self._turns.urgent():
            if look:
                self._follow_edits()
            if self._advance(built_file):
                yield
                return
        while True:
            time.sleep(max(0, self._rest_until - time.monotonic()))
            with self._turns.patient():
                start = time.monotonic()
                if self._advance(built_file):
                    yield
                    return
                self._rest_if_trials_run(start)

    def _advance(self, built_file: str) -> bool:
        if self._kept and not self._stopped.is_set():
            with self._or_else_a_whole_build():
                return self._kept.advance(built_file)
        return True

    def _state(self, page: str) -> bytes:
        under_way = self._site.session.progress() if self._site else []
        progress = {work.name: [work.done, work.total] for work in under_way}
        return json.dumps({"version": self._events.versions.get(page), "progress": progress}).encode()
