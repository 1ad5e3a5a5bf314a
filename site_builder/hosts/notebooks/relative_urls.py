"""Finds the addresses in a notebook's HTML, so that the host can resolve them as it does a page's."""

import re
from collections.abc import Callable
from html import escape, unescape

_SCRIPT_BODY_OR_TAG = re.compile(
    r"""(<script\b[^>]*>)(.*?</script>)|<[a-zA-Z](?:[^<>"']|"[^"]*"|'[^']*')*+>""", re.S
)
_ATTRIBUTE = re.compile(r"""(\s[\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_ADDRESS_ATTRIBUTES = ("href", "src", "poster", "data")


def with_links_resolved(html: str, resolve: Callable[[str], str]) -> str:
    """`resolve` is given each address in turn, and gives the one to publish."""

    def attribute(found: re.Match[str]) -> str:
        address = unescape(found[2] or found[3] or found[4] or "")
        if found[1].strip().lower() not in _ADDRESS_ATTRIBUTES or not address:
            return found[0]
        return f'{found[1]}="{escape(resolve(address))}"'

    def element(found: re.Match[str]) -> str:
        tag, script_body = found[1] or found[0], found[2] or ""
        return _ATTRIBUTE.sub(attribute, tag) + script_body

    return _SCRIPT_BODY_OR_TAG.sub(element, html)
