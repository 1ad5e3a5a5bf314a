"""Writes a page that shows each line of formulas.txt as we draw it and as LaTeX does, to compare by eye.

python -m tests.renderers.html.beside_latex FOLDER

It needs pdflatex, with the packages of PREAMBLE, and pdftoppm.
"""

import re
import shutil
import subprocess
import sys
from html import escape
from pathlib import Path

from PIL import Image, ImageOps

from site_builder.renderers.html.assets import SOURCE
from site_builder.renderers.html.maths.typesetter import Formula, typeset_together

PREAMBLE = r"""\documentclass{article}\pagestyle{empty}\textwidth=8cm
\usepackage{mathtools,amssymb,bm,cancel,mathrsfs,xcolor}"""
DISPLAY = re.compile(r"\\begin\{(align|alignat|eqnarray|equation|gather|multline)\*?\}")
STYLE = "body {font-size: 20px} td {width: 460px} img {zoom: 0.5} code {font-size: 12px}"


def latex_pictures(lines, folder):
    pages = [line if DISPLAY.match(line) else rf"\[{line}\]" for line in lines]
    body = "\n\\newpage\n".join(pages)
    (folder / "all.tex").write_text(rf"{PREAMBLE}\begin{{document}}{body}\end{{document}}", "utf-8")
    for _ in range(2):  # the second run resolves references
        subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], cwd=folder, check=True, capture_output=True)
    subprocess.run(
        ["pdftoppm", "-png", "-r", "290", "-H", "1200", "all.pdf", "latex"], cwd=folder, check=True
    )
    pictures = sorted(folder.glob("latex-*.png"))
    for path in pictures:
        picture = Image.open(path)
        picture.crop(ImageOps.invert(picture).getbbox()).save(path)
    return pictures


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    shutil.copytree(SOURCE, folder, dirs_exist_ok=True)
    lines = Path(__file__).with_name("formulas.txt").read_text("utf-8").splitlines()
    ours = typeset_together([Formula(line, is_block=True) for line in lines])
    rows = [
        f"<tr><td><code>{escape(line)}</code><td>{html}<td align=center><img src={picture.name}>"
        for line, html, picture in zip(lines, ours, latex_pictures(lines, folder), strict=True)
    ]
    head = f"<!doctype html><meta charset=utf-8><link rel=stylesheet href=maths.css><style>{STYLE}</style>"
    (folder / "index.html").write_text(f"{head}<table>{''.join(rows)}</table>", "utf-8")
