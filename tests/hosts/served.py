"""A real `mkdocs serve`, or another host's, on a free port of the loopback."""

import contextlib
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request

import psutil
from bs4 import BeautifulSoup


class Served:
    def __init__(self, project, *args, host="mkdocs", log="serve.log"):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        self.url, self._log = f"http://{address}/", project.root.parent / log
        with self._log.open("wb") as output:
            command = [sys.executable, "-P", "-m", host, "serve", "-a", address, *args]
            self.process = psutil.Popen(
                command, cwd=project.root, env=project.env, stdout=output, stderr=subprocess.STDOUT
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(psutil.NoSuchProcess):
            for process in [*self.process.children(recursive=True), self.process]:
                process.kill()
        self.process.wait()

    @property
    def log(self):
        return self._log.read_text("utf-8")

    def html(self, path):
        """A page's bytes, once the server is up."""
        self.until(lambda: "Serving " in self.log)
        try:
            answer = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                self.url + path, timeout=60
            )
        except urllib.error.HTTPError as error:
            answer = error
        except OSError:  # Zensical announces its address before it listens, and restarts after some edits
            return b""
        with answer:
            return answer.read()

    def text(self, path=""):
        html = BeautifulSoup(self.html(path), "html.parser")
        return " ".join((html.article or html).get_text().split())

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert self.process.poll() is None and time.monotonic() < deadline, self.log[-4000:]
            time.sleep(0.05)

    def shows(self, words, path=""):
        self.until(lambda: words in self.text(path))

    def interrupt(self):
        """Presses Ctrl-C, and gives the processes that outlive it."""
        children = self.process.children(recursive=True)
        self.process.send_signal(signal.SIGINT)
        return psutil.wait_procs([self.process, *children], 5)[1]
