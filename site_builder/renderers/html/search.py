"""What of a page a search index should read."""

import re

_DATA = re.compile(
    r"<(live-data|live-table|live-panel) [^>]*data-search-exclude.*?</\1>|<live-figure .*?</live-figure>",
    re.DOTALL,
)
_DENSE = re.compile(r'<span class="ll-line.*?(?=</code>)|<math .*?</math>', re.DOTALL)
_TAG = re.compile(r"<[^>]*>")


def searchable(html: str) -> str:
    """Without data and long tables. Listings and formulas lose their tags, which are slow to parse."""
    return _DENSE.sub(lambda found: _TAG.sub("", found[0]), _DATA.sub("", html))
