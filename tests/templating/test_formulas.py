import markdown
import pytest

from site_builder.renderers.html.maths import typeset


def test_formulas_become_mathml(bench):
    shown = bench.show("If $a<b$ and \\(c\\):\n\n> $$\n> x^2 % a remark\n> + 1\n> $$\n\n`$d$` costs $5.")
    assert shown.all("span math") == ["a<b", "c"]
    assert shown.all("blockquote math[display=block]") == ["x2+1"]


def test_aligned_has_rows_and_columns(bench):
    shown = bench.show("$$\\begin{aligned} a &= b \\\\ c &= d \\end{aligned}$$")
    assert shown.all("mtr mtd") == ["a", "=b", "c", "=d"]


def test_text_in_a_formula_stays_text(bench):
    shown = bench.show(r"$\text{<b>a</b>\%}$")
    assert (shown.all("mtext"), shown.all("b")) == (["<b>a</b>%"], [])


def test_macros_and_labels_hold_for_the_whole_page(bench):
    shown = bench.show(
        r"$\newcommand{\R}{\mathbb{R}}$ By $\eqref{last}$:"
        "\n\n"
        r"\begin{align} a &\in \R \\ b &= c \label{last} \end{align}"
    )
    assert shown.all("math") == ["(2)", "a∈ℝ(1)b=c(2)"]
    assert shown.all(shown.html.select_one("a.ll-maths")["href"]) == ["(2)"]


def test_the_output_for_mathjax_is_typeset_too():
    html = typeset(markdown.markdown("$a<b$\n\n$$c$$", extensions=["pymdownx.arithmatex"]))
    assert html.count("<math") == 2 and "script" not in html


@pytest.mark.parametrize(
    ("formula", "says"),
    [
        (r"$\softmax(z)$", r"The macro \softmax is not known"),
        (r"$$\begin{alinged}a\end{alinged}$$", "Did you mean 'aligned'"),
        (r"$\frac{a$", 'Expected closing token "}"'),
        (r"$\frac{a}$", "Expected argument"),
        (r"$\left( a$", r'Expected closing token "\right"'),
        (r"$\eqref{nowhere}$", "No equation on this page has the label 'nowhere'"),
        (r"{% live %}$\foo = {{ 1 }}${% endlive %}", r"\foo"),
    ],
)
def test_a_faulty_formula_is_an_error_at_its_line(bench, formula, says):
    [error] = bench.errors(f"---\na: b\n---\n$x$\n\n{formula}\n")
    assert error.startswith("index.md:6: Cannot typeset") and says in error
