"""Inputs that are far away: the version of what a URL gives, and the addresses of a host."""

import contextlib
import hashlib
import ipaddress
import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

from site_builder.errors import LabError
from site_builder.sources.digests import digest

TIMEOUT_SECONDS = 30


def is_url(text: str) -> bool:
    return text.startswith(("http://", "https://"))


def version(url: str, owner: str) -> str:
    """By its ETag, its time, or else its content. A weak ETag or a time may miss a change within a second."""
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            headers = response.headers
            if headers["ETag"] or headers["Last-Modified"]:  # the body is then left unread
                return digest([headers["ETag"] or headers["Last-Modified"], headers["Content-Length"]])
            return hashlib.file_digest(response, "sha256").hexdigest()
    except (OSError, ValueError, HTTPException) as error:
        parts = urlsplit(url)  # the rest may hold a password or a token
        raise LabError(
            f"{owner} declares the input {parts.hostname}{parts.path}, which cannot be read: {error}."
        ) from None


def is_address_of(address: str, names: Iterable[str]) -> bool:
    """For a connection by native code, of which only the address is known."""
    try:
        wanted = ipaddress.ip_address(address.removeprefix("::ffff:"))
    except ValueError:
        return False
    for name in (name for name in names if "*" not in name):
        with contextlib.suppress(OSError, UnicodeError):
            if any(each[4][0] == str(wanted) for each in socket.getaddrinfo(name, None)):
                return True
    return False
