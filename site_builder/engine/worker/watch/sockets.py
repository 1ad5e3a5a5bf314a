"""Tells a connection to a host from one to a task's own socket, from what the kernel knows of each."""

import os
import re
import socket
import struct
from pathlib import Path

from site_builder.engine.worker.watch.linux.processes import Thread

# Services of the system, which hold no data of a lab's.
SYSTEM_SOCKETS = re.compile(r"nscd|systemd|dbus|/dev/log|X11|wayland|nvidia|pulse|/sss/|/bus$")
LOCALHOST = "localhost"
DNS_PORT = 53
LISTENING = "0A"


class Sockets:
    def __init__(self) -> None:
        self._own_ports: set[int] = set()
        self._own_paths: set[str] = set()
        self._unresolved: set[str] = set()  # the inodes of sockets that have just begun to listen

    def listen(self, thread: Thread, descriptor: int) -> None:
        self._unresolved.add(thread.link(f"fd/{descriptor}").removeprefix("socket:[").removesuffix("]"))

    def host(self, thread: Thread, descriptor: int, address: bytes) -> str | None:
        """The address that a `connect` leads to. None if that is no host."""
        self._resolve_own()
        [family] = struct.unpack_from("H", address)
        if family == socket.AF_UNIX:
            path = os.fsdecode(address[2:].partition(b"\0")[0])
            is_server = path and os.path.exists(os.path.join(thread.link("cwd"), path))
            return (
                LOCALHOST
                if is_server and path not in self._own_paths and not SYSTEM_SOCKETS.search(path)
                else None
            )
        if family not in (socket.AF_INET, socket.AF_INET6):
            return None
        [port] = struct.unpack_from("!H", address, 2)
        protocol = os.getxattr(f"/proc/{thread.id}/fd/{descriptor}", "system.sockprotoname")
        if not protocol.startswith(b"TCP") or port == DNS_PORT:  # UDP connects only to learn its own address
            return None
        host = socket.inet_ntop(family, address[4:8] if family == socket.AF_INET else address[8:24])
        return None if port in self._own_ports and is_this_machine(host) else host

    def _resolve_own(self) -> None:
        if not self._unresolved:
            return
        for fields in (*_table("tcp"), *_table("tcp6")):
            if fields[9] in self._unresolved and fields[3] == LISTENING:
                self._own_ports.add(int(fields[1].rpartition(":")[2], 16))
        for fields in _table("unix"):
            if fields[6] in self._unresolved:
                self._own_paths.add(" ".join(fields[7:]))


def is_this_machine(address: str) -> bool:
    """Only an address of this machine can be bound to. Nothing is sent."""
    with socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.bind((address, 0))
        except OSError:
            return False
    return True


def _table(name: str) -> list[list[str]]:
    path = Path("/proc/net", name)
    return [line.split() for line in os.fsdecode(path.read_bytes()).splitlines()[1:]] if path.exists() else []
