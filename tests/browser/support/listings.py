"""Compares what a reader copied from a listing of this project's site with the file."""

from textwrap import dedent

from tests.project import REPOSITORY

# Takes a listing's element, and gives its file and the numbers of its lines.
SOURCE_OF = """(listing) => [
  listing.querySelector(".ll-listing-path").textContent,
  [...listing.querySelectorAll(".ll-line")].map((line) => Number(line.dataset.line)),
]"""


def assert_equals_file(copied, path, numbers):
    """A method is listed without the indent of its class, so only a shared indent may differ."""
    lines = (REPOSITORY / path).read_text("utf-8").splitlines()
    in_file = "\n".join(lines[number - 1] for number in numbers)
    assert dedent(copied).splitlines() == dedent(in_file).splitlines() != []
