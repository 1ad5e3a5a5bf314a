"""A label in the bit of HTML that Plotly reads."""

import html

from site_builder.renderers.layout.formulas import Run, runs


def text(label: str) -> str:
    """Whatever looks like a tag in the label stays text."""
    if "$" not in label and "\\" not in label:
        return html.escape(label, quote=False).replace("\n", "<br>")
    return "".join(map(tagged, runs(label))).replace("\n", "<br>")


def tagged(run: Run) -> str:
    """The letters as HTML. Their dollar signs are hidden from MathJax, which a site may also load."""
    letters = html.escape(run.text, quote=False).replace("$", "&#36;")
    letters = f"<i>{letters}</i>" if run.italic else letters
    return {0: "{}", 1: "<sup>{}</sup>", -1: "<sub>{}</sub>"}[run.shift].format(letters)
