"""A dry lab with an empty store keeps every result pending."""

from dataclasses import replace

import pytest

from site_builder.engine.session import Session

SET = '{% set r = results("demo") %}{% set x = r.mean("score") %}\n'


class Asked:
    """A lab that notes which results were asked for."""

    def __init__(self, lab):
        self.lab, self.names = lab, set()

    def __getattr__(self, name):
        return getattr(self.lab, name)

    def results(self, name):
        self.names.add(name)
        return self.lab.results(name)


@pytest.fixture(scope="module")
def waiting(bench, tmp_path_factory):
    with Session(replace(bench.settings, cache_dir=tmp_path_factory.mktemp("empty")), dry=True) as lab:
        yield lab


def test_the_rest_of_the_page_renders_around_placeholders(bench, waiting):
    shown = bench.once(SET + "Is {{ x }} of {{ 6 * 7 }}.\n\n!!! note\n    {{ table(r) }}", waiting)
    assert shown.rendered.pending
    assert shown.html.select("p .ll-pending[data-name=demo] progress")
    assert shown.html.select(".admonition > .ll-pending-block")
    assert shown.text.startswith("Is 0 of") and "of 42." in shown.text


@pytest.mark.parametrize(
    "text",
    [
        "{{ (1 - x / 2) | round(1) | fmt('.1f') }}",
        "{{ x | default(5) }} {{ x | int }} {{ x | float }} {{ r.rows | length }}",
        "{{ 5 if x is number else 6 }} {{ 5 if x is none else 6 }} {{ 5 if x in [1] else 6 }}",
        "{{ [x, 1] | max }} {{ [x] | sum }} {{ max(x, 1) }} {{ '%s' % x }} {{ 'a' ~ x }} {{ [x] | join }}",
        "{% if x > 1 %}{% set y = 5 %}{% else %}{% set y = 6 %}{% endif %}{{ y }}",
        "{% set y = 5 %}{% if false %}{% elif x %}{% set y = 6 %}{% endif %}{{ y }}",
        "{% set n = namespace(n=5) %}{% for _ in r.rows %}{% set n.n = n.n + 1 %}{% endfor %}{{ n.n }}",
        "{% set a = [] %}{% for row in r.rows %}{% do a.append(row) %}{% endfor %}"
        "{{ a | length + 5 }}{{ a[0] }}",
        "{% set a = [] %}{% set _ = a.append('n' ~ x) %}{{ a | length + 5 }}",
        "{% for n in [1, 3] if n > x %}{% else %}{{ 5 }}{% endfor %}",
        "{% for a, b in [[x, x]] %}{% endfor %}{% set a, b = [x, x] %}{{ a }}",
        "{% macro m() %}{{ x }}{% endmacro %}{{ m() | float + 5 }}",
        "{% macro m(v) %}{{ v }}{{ caller() }}{% endmacro %}{% call m(x) %}a{% endcall %}",
        "{% with y = x | int %}{{ y }}{% endwith %}",
        "{% claim x > 1 and x < 5 %}True.{% endclaim %}",
        "{{ run('lab.exp.scaled', x) }} {{ table([{'a': x}]) }} {{ r.mean('score', width=x | int) }}",
    ],
)
def test_a_pending_value_gives_no_error_and_no_number(bench, waiting, text):
    shown = bench.once(SET + text, waiting)
    assert (shown.rendered.errors, shown.rendered.page.numbers) == ([], {})
    assert shown.all(".ll-pending") and not shown.all(".ll-claim, .ll-failed")
    assert not bench.show(SET + text).all(".ll-pending")


@pytest.mark.parametrize(
    "text",
    [
        "{{ x }} {{ OTHER }}",
        "{{ x * 2 - x + OTHER }}",
        "{% claim x > 1 and OTHER > 1 %}a{% endclaim %}",
        "{% claim x > 1 %}{{ OTHER }}{% endclaim %}",
        "{% for row in r.rows %}{{ OTHER }}{% endfor %}",
    ],
)
def test_one_pass_makes_all_requests(bench, waiting, text):
    lab = Asked(waiting)
    bench.once(SET + text.replace("OTHER", "results('other').mean('twice')"), lab)
    assert lab.names == {"demo", "other"}


def test_a_branch_that_may_not_be_taken_asks_for_nothing(bench, waiting):
    lab = Asked(waiting)
    bench.once(SET + "{% for _ in r %}{% if x %}{{ results('other') }}{% endif %}{% endfor %}", lab)
    assert lab.names == {"demo"}


def test_errors_show_while_results_are_pending(bench, waiting):
    [error] = bench.once(SET + "{{ x }} {{ typo }}", waiting).rendered.errors
    assert (error.file, error.line) == ("index.md", 2) and error.message.startswith("'typo'")
