"""Which paths can be a task's input, and by which name."""

import os
import sys
import tempfile
from fnmatch import fnmatch

import site_builder
from site_builder.engine.tasks import Start
from site_builder.sources.libraries import PACKAGE_FOLDERS, Libraries
from site_builder.sources.snapshot import relative

KERNEL = ("/dev/", "/proc/", "/sys/", "/run/")
DISKS = ("/dev/shm/", "/run/media/")


def as_folder(path: str) -> str:
    return os.path.join(path, "")


class Places:
    def __init__(self, start: Start, libraries: Libraries) -> None:
        self.root, self.home = as_folder(start.root), as_folder(os.path.expanduser("~"))
        self._exceptions = (*DISKS, as_folder(os.path.join(start.store, "work")))
        self._patterns = start.ignore_files
        self._packages = tuple(as_folder(f) for f in libraries.folders() if f.endswith(PACKAGE_FOLDERS))
        environments = {sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix)} - {
            "/usr",
            "/usr/local",
        }
        beside = [each for each in environments if not self.root.startswith(as_folder(each))]
        own = (*start.own_folders, *site_builder.__path__)
        self._ignored = (*map(as_folder, (*libraries.folders(), *beside, *own)), *KERNEL)
        self._homes = (self.root, *map(as_folder, environments))
        self._archive = "python{}{}.zip".format(*sys.version_info)  # which Python looks for as it starts
        self._shell_folders = {*os.get_exec_path(), os.path.realpath(tempfile.gettempdir())}

    def name(self, path: str, is_relative: bool) -> str | None:
        """How reports name an absolute path. None if it is no input, as a package's own file is not."""
        folder = path + os.sep
        if folder.startswith(self._ignored) and not path.startswith(self._exceptions):
            return None
        if folder.startswith(self.root):
            name = path[len(self.root) :].replace(os.sep, "/") or "."
        elif is_relative:
            name = relative(path, self.root)
        elif path.startswith(f"{self.home}."):
            name = "~/" + path[len(self.home) :].replace(os.sep, "/")
        else:
            name = path
        return None if any(_matches(name, pattern) for pattern in self._patterns) else name

    def package(self, path: str) -> str | None:
        """The import name of the installed package that holds this path."""
        for folder in self._packages:
            if path.startswith(folder):
                name = path[len(folder) :].partition(os.sep)[0].removesuffix(".py")
                return name if name.isidentifier() else None
        return None

    def is_scenery(self, path: str) -> bool:
        """Whether it is a place that every program looks at: above the project or Python, or on the PATH."""
        if path.startswith(self.root):
            return False
        is_above = any(each.startswith(as_folder(path)) for each in self._homes) or path.endswith(
            self._archive
        )
        return is_above or not self._shell_folders.isdisjoint((path, os.path.dirname(path)))

    def is_settings(self, name: str) -> bool:
        """Whether it counts when a library looks at it as it loads. Its caches and the system do not."""
        if name.startswith("~/"):
            return "cache" not in name.lower()
        return not os.path.isabs(name)


def _matches(name: str, pattern: str) -> bool:
    return fnmatch(name, pattern) or fnmatch(name, f"{pattern.rstrip('/')}/*")
