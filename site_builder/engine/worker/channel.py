"""A worker's line to the build."""

import os
import pickle
import queue
import signal
import sys
import threading
from typing import Any

from site_builder.errors import LabError


class Refused(LabError):
    """The build could not supply a step or results. The message is complete."""


class Channel:
    """Takes over standard input and output. What the lab prints goes to standard error."""

    def __init__(self) -> None:
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        self._null = os.open(os.devnull, os.O_RDWR)
        os.dup2(self._null, 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._lock = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    def receive(self) -> Any:
        return self._messages.get()

    def send(self, message: object) -> None:
        self._output.write(pickle.dumps(message))
        self._output.flush()

    def ask(self, question: str, subject: object = None) -> Any:
        with self._lock:  # a trial may have threads
            self.send((question, subject))
            answer = self.receive()
        if isinstance(answer, LabError):
            raise Refused(str(answer))
        return answer

    def disown(self) -> None:
        """In a forked child: else its copy of the pipe would hide this worker's death from the build."""
        os.dup2(self._null, self._output.fileno())

    def _listen(self) -> None:
        try:
            while True:
                self._messages.put(pickle.load(self._input))
        finally:  # the build has gone, however it ended: so do this worker and all that it started
            if sys.platform != "win32":
                os.killpg(0, signal.SIGKILL)
            os._exit(1)
