"""A title, label or caption as HTML."""

from markupsafe import Markup

from site_builder.renderers.html.maths import mathml
from site_builder.renderers.layout.formulas import parts


def label_html(label: str) -> Markup:
    """Its formulas are typeset, and the rest stays text."""
    pieces = (Markup(mathml(text, False)) if is_formula else text for text, is_formula in parts(label))
    return Markup().join(pieces)
