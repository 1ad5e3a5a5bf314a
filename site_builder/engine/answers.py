"""The build's answers to a worker's questions about steps."""

from typing import NamedTuple


class Supplied(NamedTuple):
    """The value of one call of a step."""

    identity: str
    file: str  # from the cache folder
    variables: frozenset[str]  # those that it read


class Reads(NamedTuple):
    """What a step's code mentions."""

    globals: list[str]  # as "module:name"
    words: frozenset[str]  # in its strings, where the names of variables are
