"""Collects all that is written to a standard stream: by Python, by native code and by child processes."""

import codecs
import io
import os
import sys
import threading
from typing import Literal

DESCRIPTORS = {"stdout": 1, "stderr": 2}


class CapturedStream:
    """Puts a pipe behind the stream's descriptor, until it is closed.

    Jupyter does so too, but may give a child's output to the wrong cell. Here `take` waits for all of it.
    """

    def __init__(self, name: Literal["stdout", "stderr"]) -> None:
        self.name, self._descriptor = name, DESCRIPTORS[name]
        self._received = bytearray()
        self._arrival = threading.Condition()
        self._marker = os.urandom(16).hex().encode()
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._original_stream = getattr(sys, name)
        self._original_stream.flush()
        self._original_descriptor = os.dup(self._descriptor)
        reading_end, self._writing_end = os.pipe()
        os.dup2(self._writing_end, self._descriptor)
        unbuffered = io.FileIO(self._descriptor, "w", closefd=False)
        self._stream = io.TextIOWrapper(unbuffered, "utf-8", "backslashreplace", "\n", write_through=True)
        setattr(sys, name, self._stream)
        threading.Thread(target=self._receive, args=(reading_end,), daemon=True).start()

    def take(self) -> str:
        """All that was written since the last call. A marker sent through the pipe shows where that ends."""
        if python_buffer := getattr(sys, f"__{self.name}__"):
            python_buffer.flush()
        os.write(self._writing_end, self._marker)
        with self._arrival:
            self._arrival.wait_for(lambda: self._marker in self._received)
            written, _, self._received = self._received.partition(self._marker)
        return self._decoder.decode(written)

    def close(self) -> None:
        setattr(sys, self.name, self._original_stream)
        os.dup2(self._original_descriptor, self._descriptor)
        os.close(self._original_descriptor)
        os.close(self._writing_end)

    def _receive(self, reading_end: int) -> None:
        while chunk := os.read(reading_end, 1 << 16):
            with self._arrival:
                self._received += chunk
                self._arrival.notify_all()
        os.close(reading_end)
