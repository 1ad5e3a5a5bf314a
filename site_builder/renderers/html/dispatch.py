"""Finds the function that spells a piece of content as HTML."""

from collections.abc import Callable, Mapping
from typing import Any

from site_builder.renderers.output import Output

RENDERERS: Mapping[type, Callable[[Any, Output], str]] = {}


def to_html(content: object, output: Output) -> str:
    """The HTML of something that a page function returned. Files that it needs are added to `output`."""
    return RENDERERS[type(content)](content, output)
