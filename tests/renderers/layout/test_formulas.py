import pytest

from site_builder.errors import LabError
from site_builder.renderers.layout.formulas import plain, runs
from site_builder.renderers.plotly.text import text


@pytest.mark.parametrize(
    ("label", "read_as"),
    [
        (r"Variance $\sigma^2$", "Variance σ²"),
        (r"\(x_{\max}\) in cm$^2$", "x_max in cm²"),
        (r"$10^{-3}$", "10⁻³"),
        (r"$\frac{a+b}{2}$", "(a+b)/2"),
        (r"$\frac{1}{2} x$", "(1/2)x"),
        (r"$\sqrt{n}$", "√n"),
        (r"$\hat{y}$", "y\u0302"),
        (r"$\log_2 n$", "log₂ n"),
        (r"$a \neq b$", "a ≠ b"),
        (r"$a \not= b$", "a ≠ b"),
        (r"$\mathbb{R}^n$", "ℝⁿ"),
        (r"$\|w\|_1$", "‖w‖₁"),
        (r"$f'(x)$", "f′(x)"),
        (r"$\text{top-1}$", "top-1"),
        ("From $5 to $10", "From $5 to $10"),
        (r"$\alpha=$0.1", "α = 0.1"),
        (r"$90^\circ$", "90°"),
        (r"$\overline{x}$", "x\u0305"),
        ("$HOME/$USER", "$HOME/$USER"),
        ("$5-$10", "$5-$10"),
        ("US$/CA$", "US$/CA$"),
        (r"\$a\$", "$a$"),
    ],
)
def test_a_label_is_set_on_one_line(label, read_as):
    assert plain(label).replace("\u2009", " ") == read_as


def test_plotly_gets_italics_and_scripts_and_no_other_tags():
    assert text("<b>$x_i^2$") == "&lt;b&gt;<i>x</i><sub><i>i</i></sub><sup>2</sup>"


@pytest.mark.parametrize(
    "label", [r"$\begin{pmatrix} a \\ b \end{pmatrix}$", r"$\binom{n}{k}$", r"$\cancel{x}$", r"$\sigmaa$"]
)
def test_a_formula_that_cannot_be_set_is_refused(label):
    with pytest.raises(LabError):
        runs(label)
