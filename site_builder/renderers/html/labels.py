"""A title, label or caption as HTML."""

from markupsafe import Markup

from site_builder.content.wording import Label
from site_builder.renderers.html.maths import mathml
from site_builder.renderers.layout.formulas import parts


def label_html(label: str) -> Markup:
    """Its formulas are typeset, and the rest stays text."""
    pieces = (Markup(mathml(text, False)) if is_formula else text for text, is_formula in parts(label))
    return Markup().join(pieces)


def words_html(text: str) -> str:
    """For a template: the author's words with their formulas typeset, or text from results as it is."""
    return label_html(text) if isinstance(text, Label) else text
