"""`live-lab sync FOLDER`, compiled by a real pdflatex."""

import re
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="pdflatex or pdftotext is not installed",
)

PREAMBLE = r"""
\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern, booktabs, graphicx, hyperref}
\input{results/results}
\pagestyle{headings}
\begin{document}
"""
PAPER = r"""
\section{In \result{mean_hours} hours}
It costs \result{cost}, or $c = \result{cost}$, by plan \result{plan}.

The change is \result{change} with $p = \result{p}$.

\begin{table}[h]\centering\caption{\resultcaption{hours}}\input{results/hours}\end{table}
\begin{figure}[h]\centering
\includegraphics[width=\linewidth]{results/growth}\caption{\resultcaption{growth}}\label{growth}
\end{figure}
\input{results/depots}
\includegraphics{results/depot}
"""
ODD_TEXTS = [r"\input{x} $a^b$ #1", "[a] 100% & ~_", "*b -- <c> | `d`", "Größe λ ≤ 2 Ω", "two\n\nlines"]


def run(site, *command):
    return subprocess.run(
        command, cwd=site.root / "paper", capture_output=True, encoding="utf-8", errors="replace"
    )


def compile_paper(site, body):
    site.write({"paper/main.tex": PREAMBLE + body + r"\end{document}"})
    return run(site, "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "main.tex")


def printed(site, body):
    """The words of the compiled paper."""
    for _ in range(2):  # the second time resolves references
        done = compile_paper(site, body)
        assert done.returncode == 0, done.stdout
    return " ".join(run(site, "pdftotext", "-layout", "main.pdf", "-").stdout.split())


def test_a_paper_holds_the_site_s_digits(site):
    site.sync("paper/results")
    paper = printed(site, PAPER)
    assert "In 29.87 hours" in paper
    assert "It costs 9,604, or c = 9,604, by plan R&D_1 *50%* <b>." in paper
    assert "The change is −39.74 with p = 2 × 10−9" in paper
    for row in site.page().select("tbody tr"):
        assert " ".join(cell.text for cell in row("td")) in paper
    assert "Table 1: Hours, as in Figure 1. Mean ± standard deviation" in paper
    assert "Hours & 5% by plan" in paper and paper.count("2-opt_v2") == 2  # a heading, and the figure's line
    assert len(run(site, "pdfimages", "-list", "main.pdf").stdout.splitlines()[2:]) == 3
    assert "Type 3" not in run(site, "pdffonts", "main.pdf").stdout


def test_text_from_results_stays_text(site):
    site.write({"lab/odd.py": f"ROWS = {[{'text': text} for text in ODD_TEXTS]!r}"})
    site.write({"docs/odd.md": '{{ table(constant("lab.odd.ROWS"), id="odd") }}'}).sync("paper/results")
    paper = printed(site, r"\input{results/odd}").replace("\u2126", "Ω")
    assert paper.startswith(" ".join(["1 text", *" ".join(ODD_TEXTS).split()]))


def test_an_unknown_id_stops_latex(site):
    site.sync("paper/results")
    done = compile_paper(site, r"\result{mean_huors}")
    assert done.returncode != 0 and "No result has the id `mean_huors'" in done.stdout


def test_means_line_up_and_a_label_s_formula_is_set(site):
    rows = [
        {"k": 1, "v": 101},
        {"k": 1, "v": 103},
        {"k": 2, "v": 100},
        {"k": 2, "v": 900},
        {"k": 3, "v": 700},
    ]
    page = f"""
        {{{{ table({rows}, "k", id="uneven") }}}}

        {{{{ figure({rows}, x="k", y="v", labels={{"k": "$\\\\lambda_2$"}}, id="fit") }}}}
        """
    site.write({"docs/odd.md": page}).sync("paper/results")
    paper = printed(site, r"\input{results/uneven}\par\resultcaption{fit}")
    assert "1 102 ± 1 2 500 ± 400 3 700" in paper and "v against λ2" in paper
    boxes = run(site, "pdftotext", "-bbox", "main.pdf", "-").stdout
    edges = re.findall(r'xMax="(\d+)[^>]*>(?:102|500|700)<', boxes)
    assert len(edges) == 3 and len(set(edges)) == 1


def test_a_table_s_labels_and_caption_have_their_formulas_set(site):
    page = r"""
        {{ table([{"k": "a", "v": 1}], labels={"v": "$\\sigma$", "a": "$\\mu$ first"}, id="set",
                 caption="For $\\alpha$ and $\\begin{array}{c} 7 \\end{array}$.") }}
        """
    site.write({"docs/odd.md": page, "README.md": "<!-- live-lab: set -->\n<!-- /live-lab -->\n"})
    site.sync("paper/results", "README.md")
    paper = printed(site, r"\input{results/set}\par\resultcaption{set}").replace("\u00b5", "μ")
    assert "k σ μ first 1 For α and 7" in paper
    assert "| k | σ |" in site.read("README.md") and "| μ first | 1 |" in site.read("README.md")
