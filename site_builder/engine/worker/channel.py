"""A worker's line to the build."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn
lazy import queue

from site_builder.errors import LabError, TaskFailed


class Refused(LabError):
    """The build could not supply a step or results. The message is complete."""

    def __init__(self, cause: LabError) -> None:
        super().__init__(str(cause))
        self.classes = cause.classes if isinstance(cause, TaskFailed) else ()


class Channel:
    """Takes over standard input and output. What the lab prints goes to standard error."""

    def __init__(self) -> None:
        self.input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        self._null = os.open(os.devnull, os.O_RDWR)
        os.dup2(self._null, 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._lock = threading.Lock()
        self.receive: Callable[[], Any] = lambda: pickle.load(self.input)

    def send(self, message: object) -> None:
        self._output.write(pickle.dumps(message))
        self._output.flush()

    def ask(self, question: str, subject: object = None) -> Any:
        with self._lock:  # a trial may have threads
            self.send((question, subject))
            answer = self.receive()
        if isinstance(answer, LabError):
            raise Refused(answer)
        return answer

    def disown(self) -> None:
        """For a process that a task forks, whose copy of the pipe would hide the worker's end."""
        os.dup2(self._null, self._output.fileno())

    def end_with_the_build(self) -> None:
        """For a worker with no supervisor: a thread does the reading, and so sees the build go."""
        messages: queue.SimpleQueue[Any] = queue.SimpleQueue()

        def listen() -> None:
            try:
                while True:
                    messages.put(pickle.load(self.input))
            finally:
                end_all()

        self.receive = messages.get
        threading.Thread(target=listen, daemon=True).start()


def end_all() -> NoReturn:
    """Ends this worker and all that it started."""
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)
