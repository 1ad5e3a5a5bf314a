"""Runs a notebook's code cells in ipykernel, inside this process, where all that they use can be tracked.

The kernel has no sockets: it hands its messages straight to nbclient, which turns them into outputs.
This file holds all of the worker's use of those two libraries' inner workings.
"""

import asyncio
import contextlib
import logging
import os
import shutil
import sys
import tempfile
import threading
import traceback
import warnings
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from ipykernel.ipkernel import IPythonKernel
from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.profiledir import ProfileDir
from jupyter_client.session import Session
from nbclient import NotebookClient
from nbformat import v4
from traitlets.config import Config

from site_builder.engine.worker.notebook.captured_stream import CapturedStream
from site_builder.errors import LabError

Json = dict[str, Any]  # in Jupyter's format

MAY_FAIL = "\n# raises-exception"  # ends the code of a cell that has this tag


def execute(
    cells: list[str],
    note_script: Callable[[str], None],
    untracked: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext,
) -> list[Json]:
    """Each cell's `outputs` and `execution_count`. The last also gets the state of any `widgets`.

    `note_script` gets each cell as plain Python. The kernel starts and ends `untracked`, as it looks at the
    terminal and the home folder.
    """
    # Plotly's own choice would put its whole script into the outputs.
    os.environ.update(
        MPLBACKEND="module://matplotlib_inline.backend_inline", PLOTLY_RENDERER="plotly_mimetype"
    )
    warnings.formatwarning = _format_warning
    with untracked():
        profile = tempfile.mkdtemp()
        recorder = Recorder(cells)
        kernel = _start_kernel(recorder, profile)
        loop = asyncio.new_event_loop()
    kernel.shell.note_script = note_script
    try:
        loop.run_until_complete(_run_cells(kernel, cells, recorder))
        return recorder.results()
    finally:
        with untracked():
            recorder.close()
            shutil.rmtree(profile, ignore_errors=True)


def _start_kernel(recorder: Recorder, profile: str) -> Any:
    """With an empty profile and no history, so that a notebook runs alike on every machine."""
    modules: dict[str, Any] = sys.modules
    modules["debugpy"] = None  # the debugger is slow to load, and prints a warning
    kernel_class: Any = IPythonKernel
    kernel = kernel_class.instance(
        config=Config(
            HistoryManager={"enabled": False, "hist_file": ":memory:"},
            InteractiveShell={"ipython_dir": profile},
        ),
        shell_class=Shell,
        profile_dir=ProfileDir(location=profile),
        session=recorder.session,
        iopub_socket=recorder,
        log=logging.getLogger("ipykernel"),
    )
    del modules["debugpy"]
    kernel.shell_channel_thread = SimpleNamespace(parent_thread=None)  # looked at for a cell that awaits
    return kernel


async def _run_cells(kernel: Any, cells: list[str], recorder: Recorder) -> None:
    """In one event loop, so that a task which one cell starts goes on in the next."""
    for index, code in enumerate(cells):
        if not code.strip():
            continue
        kernel.set_parent([], recorder.begin_cell(index, kernel.execution_count))
        kernel.shell.failure = None
        await kernel.do_execute(code, silent=False)
        if failure := kernel.shell.failure:
            if not code.endswith(MAY_FAIL):
                place = kernel.shell.place_of(failure, code)
                raise LabError(f"the failure of code cell {index + 1}{place}") from failure
            name, text = type(failure).__name__, str(failure)
            error = {"ename": name, "evalue": text, "traceback": [f"{name}: {text}"]}
            kernel.send_response(recorder, "error", error)
        await asyncio.sleep(0)
        recorder.record_streams()


class Shell(ZMQInteractiveShell):
    """Keeps a cell's failure for the build to report. IPython's traceback would publish file paths."""

    note_script: Callable[[str], None]
    failure: BaseException | None = None

    def transform_cell(self, raw_cell: str) -> str:
        """Magics such as %time pass their code through here too."""
        script: str = super().transform_cell(raw_cell)  # type: ignore[no-untyped-call]
        self.note_script(script)
        return script

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """Also called for an error that IPython only prints, as in a figure that cannot be drawn."""
        given = exc_tuple[1] if isinstance(exc_tuple, tuple) else None
        self.failure = self.failure or given or sys.exception()

    showsyntaxerror = show_usage_error = showtraceback  # type: ignore[assignment]

    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib` asks for a window's event loop. A build has no windows."""

    def place_of(self, failure: BaseException, code: str) -> str:
        frames = traceback.walk_tb(failure.__traceback__)
        numbers = (number for frame, number in frames if frame.f_globals is self.user_ns)
        number = next(numbers, getattr(failure, "lineno", None) or 1)
        line = "".join(code.lstrip("\n").split("\n")[number - 1 : number]).strip()
        return f", at its line {number}:\n    {line}"


Shell.__name__ = ZMQInteractiveShell.__name__  # by this name, tqdm, rich and others recognise a notebook


class Recorder:
    """Stands where the kernel's socket would, and builds the cells' outputs from what is sent to it."""

    def __init__(self, cells: list[str]) -> None:
        self.session = Session(key=b"", check_pid=False)
        self._notebook = v4.new_notebook(cells=[v4.new_code_cell() for _ in cells])  # type: ignore[no-untyped-call]
        client_class: Any = NotebookClient
        self._client = client_class(self._notebook, record_timing=False)
        self._client.clear_before_next_output = False
        # nbclient tells the kernel what an Output widget has come to hold, which nothing there needs.
        self._client.kc = SimpleNamespace(session=self.session, shell_channel=SimpleNamespace(send=id))
        self._streams = CapturedStream("stdout"), CapturedStream("stderr")
        self._index = 0
        self._request: Json = {}
        self._lock = threading.RLock()  # a cell may display from several threads
        self._process = os.getpid()

    def begin_cell(self, index: int, execution_count: int) -> Json:
        """Gives the request that the cell's messages answer."""
        with self._lock:
            self._index, self._request = index, self.session.msg("execute_request")
            self._notebook.cells[index].execution_count = execution_count
            self._client.clear_before_next_output = False
        return self._request

    def send_multipart(self, frames: list[bytes], **options: Any) -> None:
        if os.getpid() != self._process:  # a forked child must not take from the pipes
            return
        message_frames = self.session.feed_identities(frames)[1]
        with self._lock:
            self.record_streams()
            self._record(self.session.deserialize(message_frames))

    def record_streams(self) -> None:
        with self._lock:
            for stream in self._streams:
                if text := stream.take():
                    content = {"name": stream.name, "text": text}
                    self._record(self.session.msg("stream", content, parent=self._request))

    def results(self) -> list[Json]:
        results = [
            {"execution_count": cell.execution_count, "outputs": _with_streams_joined(cell.outputs)}
            for cell in self._notebook.cells
        ]
        self._client.set_widgets_metadata()
        if widgets := self._notebook.metadata.get("widgets"):
            results[-1]["widgets"] = widgets
        return results

    def close(self) -> None:
        for stream in self._streams:
            stream.close()

    def _record(self, message: Json) -> None:
        self._client.process_message(message, self._notebook.cells[self._index], self._index)


def _with_streams_joined(outputs: list[Json]) -> list[Json]:
    """Joins the pieces of text that follow each other, and leaves of a progress bar only its last state."""
    joined: list[Json] = []
    for output in outputs:
        if joined and output["output_type"] == "stream" and joined[-1].get("name") == output["name"]:
            joined[-1]["text"] += output["text"]
        else:
            joined.append(output)
    for stream in (output for output in joined if output["output_type"] == "stream"):
        lines = stream["text"].split("\n")
        stream["text"] = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)
    return joined


def _format_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> str:
    """Without the path of the file that warns, which the page would publish."""
    return f"{category.__name__}: {message}\n"
