"""Finds the function that spells a piece of content as HTML."""

from collections.abc import Callable, Mapping
from typing import Any

from site_builder.content.charts.chart import Chart
from site_builder.content.claims import Claim
from site_builder.content.inline import Code, Number
from site_builder.content.listings import Listing
from site_builder.content.panels.panel import Panel
from site_builder.content.tables.table import Table
from site_builder.renderers.html.figure import figure_html
from site_builder.renderers.html.panel.element import panel_html
from site_builder.renderers.html.table import table_html
from site_builder.renderers.html.text import claim_html, code_html, listing_html, number_html
from site_builder.renderers.output import Output

RENDERERS: Mapping[type, Callable[[Any, Output], str]] = {
    Chart: figure_html,
    Claim: claim_html,
    Code: code_html,
    Listing: listing_html,
    Number: number_html,
    Table: table_html,
    Panel: panel_html,
}


def to_html(content: object, output: Output) -> str:
    """The HTML of something that a page function returned. Files that it needs are added to `output`."""
    return RENDERERS[type(content)](content, output)
