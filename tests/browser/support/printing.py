"""What a page gives on paper."""

import subprocess
from shutil import which

import pytest


def printed_sheets(page):
    """The text of each sheet."""
    if not which("pdftotext"):
        pytest.skip("no pdftotext")
    done = subprocess.run(["pdftotext", "-", "-"], input=page.pdf(), capture_output=True, check=True)
    return done.stdout.decode().split("\f")[:-1]
