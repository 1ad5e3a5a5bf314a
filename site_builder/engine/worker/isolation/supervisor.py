"""The first process of a worker on Linux. It runs no project code: it watches those below it that do.

supervisor    hears of their system calls, and ends them all when the build has gone
  parent      imports one project module
    task      a fork for each task
"""

import gc
import os
import select
import signal
import socket
import struct
import sys
from pathlib import Path
from typing import NoReturn

from site_builder.engine.reports import Ended
from site_builder.engine.tasks import Start
from site_builder.engine.worker.channel import Channel, end_all
from site_builder.engine.worker.isolation.forking import Forks
from site_builder.engine.worker.parent import serve
from site_builder.engine.worker.watch.file_log import FileLog
from site_builder.engine.worker.watch.linux import seccomp
from site_builder.engine.worker.watch.linux.kernel import KernelEvents, KernelWatcher
from site_builder.sources.libraries import Libraries

YES, NO = b"y", b"n"


def supervise(channel: Channel) -> NoReturn:
    start: Start = channel.receive()
    ours, theirs = socket.socketpair()
    reports, to_task = os.pipe()
    from_task, reads = os.pipe()
    bell = os.eventfd(0)  # unlike a watched call, it wakes the supervisor on another core than the task's
    gc.freeze()  # so that the two processes go on sharing the pages of objects
    if not (parent := os.fork()):
        ours.close()
        os.close(to_task)
        is_watched = _install_filter(theirs)
        serve(channel, start, KernelWatcher(reports, reads, bell) if is_watched else None, Forks())
    theirs.close()
    os.close(reports)
    ours.sendall(YES if _can_read_memory(parent) else NO)
    listeners = socket.recv_fds(ours, 1, 1)[1]
    events = None
    if listeners:
        log = FileLog(start, Libraries([*start.project_path, *sys.path]), is_complete=True)
        events = KernelEvents(seccomp.Listener(listeners[0]), log, to_task, from_task)
    _watch(channel, parent, events, bell)


def _install_filter(line: socket.socket) -> bool:
    """Hands its listener to the supervisor. Says whether there could be one."""
    listener = seccomp.install() if line.recv(1) == YES else None
    # Not `socket.send_fds`, which imports a module: that would wait for a listener which nobody has yet.
    rights = [] if listener is None else [(socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", listener))]
    line.sendmsg([YES], rights)
    line.close()
    if listener is not None:
        os.close(listener)
    return listener is not None


def _can_read_memory(process: int) -> bool:
    try:
        Path(f"/proc/{process}/mem").open("rb").close()
    except OSError:
        return False
    return True


def _watch(channel: Channel, parent: int, events: KernelEvents | None, bell: int) -> NoReturn:
    def tell_of_end(*_: object) -> None:
        ended, status = os.waitpid(parent, os.WNOHANG)
        if ended:
            try:
                channel.send(Ended(os.waitstatus_to_exitcode(status)))
            finally:
                end_all()

    signal.signal(signal.SIGCHLD, tell_of_end)
    tell_of_end()
    build, poll = channel.input.fileno(), select.poll()
    poll.register(build, 0)  # a pipe whose other end has closed is always reported
    if events:
        poll.register(events.listener.descriptor, select.POLLIN)
        poll.register(bell, select.POLLIN)
    try:
        while True:
            for descriptor, state in poll.poll():
                if descriptor == build:
                    end_all()
                if events and descriptor == bell:
                    os.eventfd_read(bell)
                    events.take_reads()
                elif events and state & select.POLLIN:
                    events.take_one()
    except Exception:
        sys.excepthook(*sys.exc_info())
        end_all()
