"""What of a page a search index should read."""

import re

_DATA = re.compile(r"<(live-data|live-table) [^>]*data-search-exclude.*?</\1>", re.DOTALL)
_LISTING = re.compile(r'<span class="ll-line.*?</code>', re.DOTALL)
_COLOURS = re.compile(r"</?span[^>]*>")


def searchable(html: str) -> str:
    """Without figures' data and long tables, and without the listings' colours, which are slow to parse."""
    return _LISTING.sub(lambda listing: _COLOURS.sub("", listing[0]), _DATA.sub("", html))
