"""What the typesetter makes of LaTeX. beside_latex.py shows formulas.txt beside LaTeX's own drawing."""

import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from site_builder.errors import LabError
from site_builder.renderers.html.maths.typesetter import Formula, typeset_together

EVERYDAY = Path(__file__).with_name("formulas.txt").read_text("utf-8").splitlines()


def outcomes(*formulas):
    return typeset_together([Formula(latex, is_block=True) for latex in formulas])


def drawn(*formulas):
    """The last formula, as parsed HTML."""
    outcome = outcomes(*formulas)[-1]
    assert isinstance(outcome, str), outcome
    return BeautifulSoup(outcome, "html.parser")


def signs(element):
    return element.get_text().replace("\u2061", "").replace("\xa0", " ")


def test_every_everyday_formula_is_drawn_with_no_command_left_over():
    assert len(EVERYDAY) > 100
    for latex, outcome in zip(EVERYDAY, outcomes(*EVERYDAY), strict=True):
        assert isinstance(outcome, str), outcome
        assert not re.search(r"[\\⟪◌]|\?\?|mathvariant=.(?!normal)|menclose", outcome), latex


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"a \not= b \not\in c \not\propto d", "a≠b∉c∝\u0338d"),
        (r"\mathbb{R} \mathcal{L} \mathfrak{g} \mathsf{T} \mathtt{a} \mathbf{x}", "ℝℒ𝔤𝖳𝚊𝐱"),
        (r"\boldsymbol{\theta 0} \bm 1", "𝜽𝟎𝟏"),
        (r"\text{for $x > \text{a $y$}$, 5\% -- \(z\)}", "for x>a y, 5% – z"),
        (r"\texttt{--flag} \text{\$1 or \$2}", "--flag$1 or $2"),
        (r"\operatorname{top-k} \mathop{\mathbb{E}}_x", "top-k𝔼x"),
        (r"\DeclareMathOperator{\E}{\mathbb{E}} \DeclareMathOperator*\am{am} \E \am_x", "𝔼amx"),
        (r"\left< a \right>", "⟨a⟩"),
        (r"\begin{aligned}[t] a \end{aligned} \begin{array}{@{}c@{}} b \end{array}", "ab"),
        ("a % b \\\n + 5\\% \\\\% c\n d", "a+5%d"),
        (r"a \tag{A}", "a(A)"),
    ],
)
def test_a_formula_has_its_signs_and_no_others(latex, expected):
    assert signs(drawn(latex)) == expected


@pytest.mark.parametrize(
    ("latex", "rows"),
    [
        (r"\begin{aligned} a \\[2pt] b \\*[-1ex] c \\ \end{aligned}", ["a", "b", "c"]),
        (r"\begin{matrix} a \\ [b] \\bm \end{matrix}", ["a", "[b]", "bm"]),
        (r"a \\ b \\", ["a", "b"]),
        (r"\sum_{\substack{a \\ b}}", ["a", "b"]),
        (r"\begin{pmatrix*}[r] a \\ b \end{pmatrix*}", ["a", "b"]),
    ],
)
def test_rows_are_rows(latex, rows):
    assert [signs(row) for row in drawn(latex).select("mtr")] == rows


def test_an_operator_of_any_signs_takes_limits():
    base, limit = drawn(r"\mathop{\mathbb{E}}_{x}").munder.children
    assert (signs(base), signs(limit)) == ("𝔼", "x")


def test_a_macro_may_be_defined_again_and_ends_with_its_page():
    assert signs(drawn(r"\newcommand{\n}{1}", r"\newcommand*\n[1]{2#1}", r"\n 3")) == "23"
    assert isinstance(outcomes(r"\n")[0], LabError)


@pytest.mark.parametrize("label", ["eq:a", "é b_1.5", '"><b>', "~&"])
def test_a_reference_links_to_its_equation_whatever_the_label(label):
    before, equation, after = outcomes(
        rf"\eqref{{{label}}}", rf"a \label{{{label}}}", rf"\text{{\ref{{{label}}}}}"
    )
    page = BeautifulSoup(before + equation + after, "html.parser")
    assert [signs(each) for each in page.select("math")] == ["(1)", "a(1)", "1"]
    assert {link["href"] for link in page.select("a")} == {"#" + page.select_one("[id]")["id"]}


@pytest.mark.parametrize(
    ("formulas", "says"),
    [
        ([r"a \label{loss}", r"\eqref{los}"], "Did you mean 'loss'"),
        ([r"a \label{é}", r"b \label{é}"], "Another equation on this page has the label 'é'"),
        ([r"\begin{align*} a \label{x} \end{align*}"], "no number"),
        ([r"\begin{matrix} a \\[b] \end{matrix}"], "needs a length"),
        ([r"\hat \\[2pt] a"], "lacks its argument"),
        ([r"\text{a"], "braces"),
        ([r"\def\z{\z} \z"], "expanding to itself"),
        (["a" * 20_001], "more than 20,000 characters"),
        (["x^{" * 3000 + "}" * 3000], "nested too deeply"),
    ],
)
def test_what_cannot_be_drawn_right_is_an_error(formulas, says):
    assert says in outcomes(*formulas)[-1].message


PIECES = sorted({piece for line in EVERYDAY for piece in re.findall(r"\\[a-z]+\{[\w*]+\}|\\\w+|\\?.", line)})


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.sampled_from("{}^_&"), max_size=6))
def test_no_jumble_crashes_or_shows_a_note(pieces):
    [outcome] = outcomes(" ".join(pieces))
    assert isinstance(outcome, LabError) or not re.search("[⟪◌]", outcome)
