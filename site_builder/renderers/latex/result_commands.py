r"""The file that defines `\result{ID}` and `\resultcaption{ID}`."""

from collections.abc import Mapping
from pathlib import Path

from site_builder.renderers.latex import HEADER


def definitions(values: Mapping[str, str], captions: Mapping[str, str]) -> str:
    """Both hold LaTeX by id."""
    commands = Path(__file__).with_name("commands.tex").read_text("utf-8")
    lines = [
        rf"\expandafter\def\csname livelab:{kind}:\detokenize{{{id}}}\endcsname{{{text}}}"
        for kind, texts in (("result", values), ("caption", captions))
        for id, text in sorted(texts.items())
    ]
    return "\n".join([HEADER, commands, *lines, ""])
