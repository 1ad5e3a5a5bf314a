"""Every error, once, at its line."""

import pytest


def places(errors):
    return [error.split(": ")[0] for error in errors]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("{% set mean = 1 %}{{ maen }}", "'maen' is not defined. Did you mean 'mean'"),
        ("{{ [maen] }}", "'maen' is not defined"),
        ("{{ reslts('demo') }}", "Did you mean 'results'"),
        ("{{ results('dmeo') }}", "Did you mean 'demo'"),
        ("{{ results(demo) }}", "'demo' is not defined"),
        ("{{ results(3) }}", "needs a name in quotes"),
        ("{{ results('demo') }}", "Show it with table()"),
        ("{{ results('demo').maen('score') }}", "Did you mean 'mean'"),
        ("{{ results('demo').mean }}", "is not text"),
        ("{{ results('demo').mean('scroe') }}", "Did you mean 'score'"),
        ("{{ results('demo').mean('score', width=7) }}", "width=7"),
        ("{{ results('demo').mean('score', width=w) }}", "'w' is not defined"),
        ("{{ results('demo').rows[0].scroe }}", "Did you mean 'score'"),
        ("{{ results('demo').mean('gap') }}", "mean gap in demo is NaN"),
        ("{{ (results('demo').max('gap') + 1) | fmt('.1f') }}", "highest gap in demo is NaN"),
        ("{{ results('demo').mean('gap') | int }}", "NaN"),
        ("{{ results('demo').mean('gap') | round(2) }}", "NaN"),
        ("{{ '%.1f' | format(results('demo').mean('gap')) }}", "NaN"),
        ("{{ 'a' ~ results('demo').mean('gap') | fmt('.1f') }}", "NaN"),
        ("{{ results('demo').rows[-1].gap }}", "NaN"),
        ("{{ results('demo').column('gap') | max }}", "NaN"),
        ("{{ (results('demo').rows | min(attribute='gap')).gap }}", "NaN"),
        ("{{ min(results('demo').column('gap')) }}", "NaN"),
        ("{% if results('demo').mean('gap') > 0 %}a{% endif %}", "NaN"),
        ("{{ results('broken').mean('x') }}", "ZeroDivisionError"),
        ("{{ 1 | fmt('zz') }}", "not a Python format"),
        ("{{ 'a' | fmt('.1f') }}", "needs a number"),
        ("{{ 1 | fnt('.1f') }}", "or 'fmt'?"),
        ("{{ 1 is evn }}", "Did you mean 'even'"),
        ("{% for w in [1] %}{% set best = w %}{% endfor %}{{ best }}", "only inside a loop"),
        ("{{ results('demo').score }}", 'Use .mean("score")'),
        ("{{ 1.5:.2f }}", 'write | fmt(".2f")'),
        ("{% table(r) %}", "write {{ table(r) }}"),
        ("{% claim 1 %}a{% end claim %}", "Did you mean 'endclaim'"),
        ("{{ 1 / 0 }}", "ZeroDivisionError"),
        ("{{ source('lab.exp.demo', hilight='a') }}", "Did you mean 'highlight'"),
        ("{{ 1 + }}", "Cannot read {{ 1 + }}"),
        ("{{ }}", "Cannot read"),
        ("{{ a", "is not closed"),
        ("{{ a }", "is not closed"),
        ("{{ f('a) }}", "stray quote"),
        ("{% if 1 %}a", "has no {% endif %}"),
        ("{% claim 1 %}a", "has no {% endclaim %}"),
        ("{% raw %}a", "endraw"),
        ("{% endfor %}", "belongs to no open block"),
        ("{% else %}", "belongs to no open block"),
        ("{% clam 1 %}a{% endclaim %}", "Did you mean 'claim'"),
        ("{% if 1 %}a{% endfi %}", "Did you mean 'endif'"),
        ("{% for x in %}{{ x }}{% else %}b{% endfor %}", "Cannot read"),
        ("{% for x in [1] %}{% if x %}a{% endfor %}", "has no {% endif %}"),
        ("{% for a, b in [[1]] %}{{ a }}{% endfor %}", "Cannot unpack"),
        ("{% for a in 3 %}{{ a }}{% endfor %}", "not iterable"),
        ("{% set a = 1 + %}{{ a }}", "Cannot read"),
        ("{% include 'nowhere.md' %}", "There is no file 'nowhere.md'"),
        ("{% include '../../outside.md' %}", "in the project"),
        ("{% call nobody() %}a{% endcall %}", "'nobody' is not defined"),
    ],
)
def test_an_error_names_its_line_and_cause_and_hides_no_other(bench, text, says):
    errors = bench.errors(f"---\ntitle: T\n---\n\n{{{{ before }}}}\n\n{text}\n\n{{% set z = after %}}\n")
    after = [] if text == "{% if 1 %}a" else ["index.md:9"]  # an open if takes in the rest, and is skipped
    assert places(errors) == ["index.md:5", "index.md:7", *after], errors
    assert says in errors[1]


def test_what_follows_from_an_error_is_not_reported(bench):
    errors = bench.errors(
        """\
        {% set r = results("dmeo") %}
        {% set a, b = r.mean("x"), r.mean("y") %}
        {% if a > b %}{% set best = "a" %}{% elif b %}{% set best = "b" %}{% endif %}
        {{ a | fmt(".1f") }} {{ best }} {{ table(r) }} {{ [a, b] | max }}
        {% claim a > b %}Wins {{ inner }}.{% endclaim %}
        {% for row in r.rows %}{{ row.x }}{% endfor %}
        """
    )
    assert places(errors) == ["index.md:1", "index.md:5"]


def test_lines_count_through_tags_code_and_dropped_lines(bench):
    text = (
        "{% set a = [\n1,\n] %}\n```\n{{\n```\n{# a\nb #}\n{{ 1 +\n"
        "}}\n{{ a\n| join(x) }}\n{% if 0 %}\n{% elif y %}\n{% endif %}"
    )
    assert places(bench.errors(text)) == ["index.md:9", "index.md:11", "index.md:14"]


@pytest.mark.parametrize(
    ("tag", "says"),
    [
        ("{{ x }", 'The tag "{{ x }" is not closed. End it with }}, not with }.'),
        ("{{ x %}", "End it with }}, not with %}."),
        ("{% do x }", "End it with %}, not with }."),
        ("{{ {'a': '}'}['a'] }", "The tag \"{{ {'a': '}'}['a'] }\" is not closed."),
        ("{{ f('a) }}", 'The tag "{{ f(\'a) }}" has a stray quote'),
    ],
)
def test_an_unclosed_tag_is_quoted_alone_and_the_prose_after_it_stays(bench, tag, says):
    text = f"Before {tag} and it's after {{{{ 6 * 7 }}}}."
    (error,) = bench.errors(text)
    assert says in error and "after" not in error
    assert bench.settled(text).text.endswith("and it's after 42.")


def test_braces_on_a_page_that_uses_nothing_of_ours_get_the_ways_out(bench):
    (error,) = bench.errors("The logo is at {{ prefix }}/logo.png")
    assert all(way in error for way in ("backticks", "live: false", "`exclude`"))
    (error,) = bench.errors("{{ constant('lab.exp.N') }} {{ prefix }}")
    assert "live: false" not in error


def test_an_error_in_a_loop_is_reported_once(bench):
    assert len(bench.errors("{% for i in range(9) %}{{ typo }}{% endfor %}")) == 1


def test_a_failed_trial_is_told_once_a_page(bench):
    assert len(bench.errors("{{ results('broken').mean('x') }}\n{{ results('broken').max('x') }}")) == 1


def test_an_error_in_the_title_has_its_line(bench):
    assert places(bench.errors("---\na: b\ntitle: A {{ typo }}\n---\nText")) == ["index.md:3"]


@pytest.mark.parametrize(
    "text",
    ["{% break %}", "{% macro m() %}{{ m() }}{{ m() }}{% endmacro %}{{ m() }}", "{{ " + "(" * 999 + " }}"],
)
def test_a_page_that_cannot_run_is_an_error_and_no_crash(bench, text):
    assert places(bench.errors(text)) == ["index.md:1"]


def test_names_may_be_tested_for(bench):
    assert bench.show("{{ a | default('b') }} {{ a is defined }}{{ 'c' if false }}").text == "b False"
