"""Runs a notebook's code cells in this process, where all that they use can be tracked."""

import base64
import contextlib
import io
import os
import shutil
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from site_builder.errors import LabError

Output = dict[str, Any]  # in Jupyter's format

MAY_FAIL = "\n# raises-exception"  # ends the code of a cell that has this tag


def execute(
    cells: list[str],
    note_script: Callable[[str], None],
    untracked: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext,
) -> list[dict[str, Any]]:
    """Each cell's `outputs` and `execution_count`. `note_script` gets each cell as plain Python.

    The shell starts and ends `untracked`, as it looks at the terminal and the home folder.
    """
    # Plotly would otherwise add its whole script to the output, and one from a CDN.
    os.environ.update(
        MPLBACKEND="module://matplotlib_inline.backend_inline", PLOTLY_RENDERER="plotly_mimetype"
    )
    warnings.formatwarning = _format_warning
    with untracked():
        profile = tempfile.mkdtemp()
        config = Config(HistoryManager={"enabled": False, "hist_file": ":memory:"})
        shell = Shell.instance(
            config=config, ipython_dir=profile, displayhook_class=Result, display_pub_class=Display
        )
    shell.note_script = note_script
    try:
        return [
            {"execution_count": number if code.strip() else None, "outputs": shell.run(code, number)}
            for number, code in enumerate(cells, 1)
        ]
    finally:
        with untracked():
            shutil.rmtree(profile, ignore_errors=True)


class Outputs:
    """What cells have shown, with the meaning that Jupyter gives to clearing and updating."""

    def __init__(self) -> None:
        self.current: list[Output] = []
        self.clears_next = False
        self.by_id: dict[str, list[Output]] = {}

    def add(self, output: Output) -> None:
        if self.clears_next:
            self.current.clear()
            self.clears_next = False
        last = self.current[-1] if self.current else {}
        if "name" in output and last.get("name") == output["name"]:
            last["text"] += output["text"]
        else:
            self.current.append(output)

    def take(self) -> list[Output]:
        taken, self.current, self.clears_next = self.current, [], False
        for stream in (output for output in taken if "name" in output):
            lines = "".join(stream["text"]).replace("\r\n", "\n").split("\n")
            stream["text"] = "\n".join(
                line.rstrip("\r").rpartition("\r")[2] for line in lines
            )  # progress bars
        return taken


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str, outputs: Outputs) -> None:
        self.name, self.outputs = name, outputs

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if text:
            self.outputs.add({"output_type": "stream", "name": self.name, "text": [text]})
        return len(text)


class Result(DisplayHook):
    """Takes the value of a cell's last expression."""

    shell: Any

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: dict[str, Any] | None = None) -> None:
        count = self.shell.number
        self.shell.shown.add(
            {"output_type": "execute_result", "execution_count": count} | _rich(format_dict, md_dict)
        )


class Display(DisplayPublisher):
    """Takes what `display` shows, which is how matplotlib and Plotly show their figures."""

    shell: Any

    def publish(
        self, data: Any, metadata: Any = None, *_: Any, transient: Any = None, **options: Any
    ) -> None:
        name = (transient or {}).get("display_id")
        earlier = self.shell.shown.by_id.setdefault(name, []) if name else []
        for output in earlier:
            output.update(_rich(data, metadata))
        if not options.get("update"):
            earlier.append({"output_type": "display_data"} | _rich(data, metadata))
            self.shell.shown.add(earlier[-1])

    def clear_output(self, wait: bool = False) -> None:
        self.shell.shown.clears_next = wait
        if not wait:
            self.shell.shown.current.clear()


class Shell(InteractiveShell):
    """Has an empty profile and keeps no history, so that a notebook runs alike on every machine."""

    note_script: Callable[[str], None]

    def __init__(self, **options: Any) -> None:
        self.shown, self.number = Outputs(), 0
        self._streams = Stream("stdout", self.shown), Stream("stderr", self.shown)
        self._failure: BaseException | None = None
        super().__init__(**options)  # type: ignore[no-untyped-call]

    def run(self, code: str, number: int) -> list[Output]:
        self.number = self.execution_count = number
        self._failure = None
        with contextlib.redirect_stdout(self._streams[0]), contextlib.redirect_stderr(self._streams[1]):
            result = self.run_cell(code, store_history=True)  # type: ignore[no-untyped-call]
        if failure := result.error_before_exec or result.error_in_exec or self._failure:
            if not code.endswith(MAY_FAIL):
                raise LabError(f"the failure of code cell {number}{self._place(failure, code)}") from failure
            name, text = type(failure).__name__, str(failure)
            self.shown.add(
                {"output_type": "error", "ename": name, "evalue": text, "traceback": [f"{name}: {text}"]}
            )
        return self.shown.take()

    def transform_cell(self, raw_cell: str) -> str:
        """Magics such as %time pass their code through here too."""
        script: str = super().transform_cell(raw_cell)  # type: ignore[no-untyped-call]
        self.note_script(script)
        return script

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Also called for an error that IPython only prints, as in a figure that cannot be drawn."""
        self._failure = self._failure or sys.exception()

    showsyntaxerror = show_usage_error = showtraceback

    def _place(self, failure: BaseException, code: str) -> str:
        frames = traceback.walk_tb(failure.__traceback__)
        numbers = (n for frame, n in frames if frame.f_globals is self.user_ns)
        number = next(numbers, getattr(failure, "lineno", None) or 1)
        line = "".join(code.lstrip("\n").split("\n")[number - 1 : number]).strip()
        return f", at its line {number}:\n    {line}"

    def _skip(self, *_: Any, **__: Any) -> None:
        pass

    init_virtualenv = enable_gui = _skip


def _rich(data: dict[str, Any], metadata: dict[str, Any] | None) -> Output:
    encoded = {kind: base64.b64encode(v).decode() if isinstance(v, bytes) else v for kind, v in data.items()}
    return {"data": encoded, "metadata": metadata or {}}


def _format_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> str:
    """Without the path of the file that warns, which the page would publish."""
    return f"{category.__name__}: {message}\n"
