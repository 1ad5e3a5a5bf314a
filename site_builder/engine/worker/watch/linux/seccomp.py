"""Has Linux stop a process at chosen system calls, and tell a listener. It takes no privilege.

See seccomp_unotify(2). The filter passes to all threads and children, and cannot be lifted.
"""

import contextlib
import ctypes
import errno
import fcntl
import os
import platform
import struct
from typing import NamedTuple

# The calls to watch, with their numbers on x86-64 and on 64-bit Arm, which lacks the older forms.
NUMBERS = {
    "open": (2, None), "creat": (85, None), "openat": (257, 56), "openat2": (437, 437),
    "stat": (4, None), "lstat": (6, None), "newfstatat": (262, 79), "statx": (332, 291),
    "access": (21, None), "faccessat": (269, 48), "faccessat2": (439, 439),
    "readlink": (89, None), "readlinkat": (267, 78), "mkdir": (83, None), "mkdirat": (258, 34),
    "unlink": (87, None), "rmdir": (84, None), "unlinkat": (263, 35),
    "rename": (82, None), "renameat": (264, 38), "renameat2": (316, 276),
    "link": (86, None), "linkat": (265, 37), "symlink": (88, None), "symlinkat": (266, 36),
    "execve": (59, 221), "execveat": (322, 281), "connect": (42, 203), "listen": (50, 201),
}  # fmt: skip
AT_EMPTY_PATH = 0x1000  # the call asks about a file that is open
TOLD_OF = 0x4000_0000  # a flag of our own, which Linux ignores: the caller tells of this call itself
NO_FOLDER = 0x4000_0000  # a descriptor of our own, which Linux ignores beside an absolute path
IO_URING_SETUP = 425  # a ring opens files with no call to see. Libraries do without where it is missing


class Machine(NamedTuple):
    column: int  # in NUMBERS
    architecture: int
    seccomp_call: int


MACHINES = {"x86_64": Machine(0, 0xC000003E, 317), "aarch64": Machine(1, 0xC00000B7, 277)}

# Instructions of classic BPF, and where it finds the parts of a call.
LOAD, JUMP_IF_EQUAL, JUMP_IF_SET, RETURN = 0x20, 0x15, 0x45, 0x06
NUMBER, ARCHITECTURE, ARGUMENTS = 0, 4, 16
ALLOW, NOTIFY, FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
# The calls that pass unseen if a test of one of their arguments holds.
PASSES = {
    "newfstatat": [(3, JUMP_IF_SET, AT_EMPTY_PATH), (0, JUMP_IF_EQUAL, NO_FOLDER)],
    "statx": [(2, JUMP_IF_SET, AT_EMPTY_PATH), (0, JUMP_IF_EQUAL, NO_FOLDER)],
    "openat": [(2, JUMP_IF_SET, TOLD_OF)],
}

SET_NO_NEW_PRIVILEGES, SET_CHILD_SUBREAPER, SET_MODE_FILTER = 38, 36, 1
# SPEC_ALLOW keeps older kernels from slowing the process down. WAIT_KILLABLE needs Linux 5.19.
SPEC_ALLOW, NEW_LISTENER, WAIT_KILLABLE = 4, 8, 32
RECEIVE, SEND, SET_FLAGS = 0xC0502100, 0xC0182101, 0x40082104
CONTINUE, SYNC_WAKE_UP = 1, 1
OLDEST_KERNEL = (5, 5)  # the first in which a call can go on once it has been seen
NOTIFICATION, RESPONSE = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")

Instruction = tuple[int, int, int, int]


class Call(NamedTuple):
    id: int
    thread: int
    name: str
    arguments: list[int]


def prctl(option: int, value: int) -> None:
    ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))


def install() -> int | None:
    """Filters this process. Gives the listener's descriptor, or None where there can be none."""
    machine = MACHINES.get(platform.machine())
    release = tuple(int(part) for part in os.uname().release.split(".")[:2] if part.isdigit())
    if machine is None or release < OLDEST_KERNEL or struct.calcsize("P") != 8:
        return None
    program = _program(machine)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in program))
    header = struct.pack("HP", len(program), ctypes.addressof(code))
    prctl(SET_NO_NEW_PRIVILEGES, 1)
    for flags in (SPEC_ALLOW | NEW_LISTENER | WAIT_KILLABLE, SPEC_ALLOW | NEW_LISTENER):
        arguments = map(ctypes.c_long, (machine.seccomp_call, SET_MODE_FILTER, flags))
        if (listener := int(ctypes.CDLL(None).syscall(*arguments, header))) >= 0:
            return listener
    return None


class Listener:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        column = MACHINES[platform.machine()].column
        self._names = {numbers[column]: name for name, numbers in NUMBERS.items()}
        with contextlib.suppress(OSError):  # from Linux 6.6, it halves the cost of a call
            fcntl.ioctl(descriptor, SET_FLAGS, SYNC_WAKE_UP)

    def receive(self) -> Call:
        """Raises OSError if the caller has gone meanwhile."""
        fcntl.ioctl(self.descriptor, RECEIVE, notification := bytearray(NOTIFICATION.size))
        call, thread, _, number, _, _, *arguments = NOTIFICATION.unpack(notification)
        return Call(call, thread, self._names[number], arguments)

    def let_pass(self, call: Call) -> None:
        fcntl.ioctl(self.descriptor, SEND, RESPONSE.pack(call.id, 0, 0, CONTINUE))


def _program(machine: Machine) -> list[Instruction]:
    """A jump gives the number of instructions to skip if its test holds, and if it does not."""
    program = [(LOAD, 0, 0, ARCHITECTURE), (JUMP_IF_EQUAL, 1, 0, machine.architecture), (RETURN, 0, 0, ALLOW)]
    program += [
        (LOAD, 0, 0, NUMBER),
        (JUMP_IF_EQUAL, 0, 1, IO_URING_SETUP),
        (RETURN, 0, 0, FAIL | errno.ENOSYS),
    ]
    for name, numbers in NUMBERS.items():
        answer: list[Instruction] = [(RETURN, 0, 0, NOTIFY)]
        for argument, test, value in PASSES.get(name, ()):
            load = (LOAD, 0, 0, ARGUMENTS + 8 * argument)
            answer = [load, (test, 0, 1, value), (RETURN, 0, 0, ALLOW), *answer]
        if (number := numbers[machine.column]) is not None:
            program += [(JUMP_IF_EQUAL, 0, len(answer), number), *answer]
    return [*program, (RETURN, 0, 0, ALLOW)]
