"""What a reader is told about results that were recorded, and not computed for this build."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recording:
    name: str  # of the experiment, function or constant
    date: str  # as in ISO 8601
    versions: tuple[str, ...] = ()  # such as "Python 3.12.1" and "numpy 2.1.0", the main ones first
    processor: str = ""
    kept: tuple[str, ...] = ()  # the reason given for each edit that it was kept through
    outdated: str = ""  # why it no longer holds; empty while it does
