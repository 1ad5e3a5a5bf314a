import pytest

SET = '{% set r = results("demo") %}{% set a, b = r.mean("score", width=2), r.mean("score", width=1) %}\n'


def test_a_true_claim_shows_its_check_and_values_outside_the_text(bench):
    shown = bench.show(SET + "{% claim a > b + 0.5 %}Wide **wins.**{% endclaim %} Next _one_.")
    mark = shown.html.select_one(".ll-claim[tabindex]")
    assert (shown.text, shown.all("strong")) == ("Wide wins. Next one.", ["wins."])
    assert mark["aria-label"].splitlines() == [
        "Checked: a > b + 0.5",
        "2.5 > 2",
        "a = mean score in demo (width=2) = 2.5",
        "b = mean score in demo (width=1) = 1.5",
        "Rests on all 4 rows of demo",
    ]


@pytest.mark.parametrize(
    ("body", "selector"),
    [("_it_", "p em"), ("`c`", "p code"), ("$x$", "p math"), ("[a](b)", "p a"), ("\n- a\n- b\n", "li + li"),
     ("\n```\nc\n```\n", "pre code"), ("\n| a |\n|---|\n| b |\n", "td")],
)  # fmt: skip
def test_the_mark_leaves_the_markdown_of_the_sentence_alone(bench, body, selector):
    shown = bench.show(f"{{% claim true %}}{body}{{% endclaim %}}\n")
    assert len(shown.all(selector)) == len(shown.all(".ll-claim")) == 1


def test_a_false_claim_prints_its_line_sentence_and_values(bench):
    [error] = bench.errors(
        SET + "\n{% claim a < 9 and a < b %}\nNarrow wins\nby {{ b - a }}.\n{% endclaim %}"
    )
    assert error.startswith('index.md:3: This claim is false: "Narrow wins by -1."\n    a < 9 and a < b\n')
    assert "2.5 < 1.5 is false" in error


def test_values_that_print_alike_get_more_digits(bench):
    assert "1.00001 > 1.00002 is false" in bench.errors("{% claim 1.00001 > 1.00002 %}a{% endclaim %}")[0]


@pytest.mark.parametrize(
    "check",
    ["r.mean('gap') > 0", "not r.mean('gap') > 0", "r.mean('gap') != 1", "r.rows[-1].gap is not gt 1",
     "r.column('gap') | max < 9", "r.rows | map(attribute='gap') | max < 9"],
)  # fmt: skip
def test_a_nan_in_a_claim_is_an_error(bench, check):
    [error] = bench.errors(SET + f"{{% claim {check} %}}a{{% endclaim %}}")
    assert error.startswith("index.md:2") and "NaN" in error


@pytest.mark.parametrize(
    "check", ["'1 > 2'", "r", "r.mean", "[1] | select('gt', 5)", "a | fmt('.0f') > b | fmt('.0f')"]
)
def test_a_check_that_checks_nothing_is_an_error(bench, check):
    assert len(bench.errors(SET + f"{{% claim {check} %}}a{{% endclaim %}}")) == 1


def test_claims_work_in_loops_and_macros(bench):
    text = """{% macro over(n) %}{% claim 0 < n <= a and n not in [7] %}{{ n }}{% endclaim %}{% endmacro %}
        {% for n in [1, 2, 3] %}{{ over(n) }}{% endfor %}"""
    [error] = bench.errors(SET + text)
    assert "0 < 3 <= 2.5 is false" in error
