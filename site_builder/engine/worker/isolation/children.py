"""Makes a task's own use of `multiprocessing` go as it would in a script."""

import sys
from collections.abc import Iterable


def preload(libraries: Iterable[str]) -> None:
    """A fork server imports a script once for all its workers. Here it imports the lab's libraries.

    Without this, each worker of a DataLoader would import PyTorch anew in every epoch.
    """
    if "multiprocessing" in sys.modules and sys.platform != "win32":
        from multiprocessing import forkserver

        chosen = vars(forkserver)["_forkserver"]._preload_modules
        if chosen == ["__main__"]:  # else the author has named some
            forkserver.set_forkserver_preload(list(libraries))


def tidy_up() -> None:
    """Releases semaphores and the like, as Python does when it exits."""
    if utilities := sys.modules.get("multiprocessing.util"):
        vars(utilities)["_run_finalizers"]()
