"""A pop-up says what its number or claim rests on: which rows, which failures and which record."""

from dataclasses import replace
from datetime import timedelta

import pytest

from site_builder.data.kinds import Failure
from site_builder.data.recording import Recording
from site_builder.data.results import Results
from site_builder.data.rows import FAILED
from tests.templating.stored import Stored

R = '{% set r = results("sweep") %}'
ROWS = [{"width": w, "seed": s, "ap": w + s * w / 4} for w in (1, 2, 4) for s in (0, 1, 2)]
RECORD = Recording("sweep", "2026-03-02", ("Python 3.12.1", "torch 2.5"), "Apple M2", ("logging only",))
OUTDATED = replace(RECORD, outdated="lab.train.fit changed")


@pytest.fixture
def lab(tmp_path):
    def stored(*recordings, rows=ROWS):
        sweep, toy = (Results(name, "", ("width", "seed"), rows) for name in ("sweep", "toy"))
        values = {"sweep": sweep, "toy": toy, "lab.f": [{"k": "a", "n": 1}], "lab.N": 3}
        return Stored(tmp_path, values, recordings)

    return stored


@pytest.mark.parametrize(
    "count",
    [
        "{{ r.count('ap', width=2) }}",
        "{{ r.where(width=2) | length }}",
        "{{ len(r.where(width=2).rows) }}",
        "{% set n = r.where(width=2).column('ap') | select('gt', 0) | list | length %}{{ n }}",
        "{% set rows = r.where(width=2).rows %}{{ rows | selectattr('seed') | list | length + 1 }}",
        "{% set a = [r.mean('ap', width=2, seed=0), r.max('ap', width=2)] %}{{ a | length }}",
        "{{ r.mean('ap', width=2) | int }}",
    ],
)
def test_a_count_names_its_experiment_and_rows(lab, count):
    assert lab().tip(R + count) == ["Rests on 3 of the 9 rows of sweep (width=2)"]


def test_a_claim_over_a_list_that_a_loop_made_names_values_and_rows(lab):
    text = """{% set leads = namespace(all=[]) %}{% for w in [2, 4] %}
        {% set leads.all = leads.all + [r.mean("ap", width=w, seed=1) - r.mean("ap", width=w, seed=0)] %}
        {% endfor %}{% claim min(leads.all) > 0 %}It leads.{% endclaim %}""".replace("\n        ", "")
    assert lab().tip(R + text) == [
        "Checked: min(leads.all) > 0",
        "0.5 > 0",
        "Rests on 4 of the 9 rows of sweep (seed=0, 1; width=2, 4)",
    ]


def test_a_value_from_a_row_joins_a_text_as_python_writes_it(lab):
    text = R + '{% set w = r.rows[0].width %}{{ "net" ~ w }}'
    assert lab(rows=[{"width": 1024, "seed": 0}]).show(text).text == "net1024"


def test_a_duration_says_where_it_came_from_as_a_number_does(lab):
    rows = [{"width": 1, "seed": n, "took": timedelta(seconds=60 + 30 * n)} for n in (0, 1)]
    stored = lab(rows=[*rows, {"width": 1, "seed": 2, FAILED: Failure("MemoryError")}])
    assert stored.tip(R + '{{ r.mean("took") }}')[:2] == [
        "mean took in sweep",
        "2 values from 1 min to 1 min 30 s, standard deviation 15 s, over 2 seeds",
    ]
    text = """{{ r.mean("took") }} {{ 2 * r.max("took") }} {{ r.max("took") / r.min("took") }}
        {{ r.ci("took").mean | fmt(".0f") }} {{ r.rows[0].took }} {{ r.min("took").total_seconds() }}"""
    shown = stored.show(R + " ".join(text.split())).all(":has(> .ll-partial)")
    assert shown == ["1 min 15 s", "3 min", "1.5", "75 s", "1 min", "60"]


def test_an_interval_and_a_comparison_say_how_they_were_made(lab):
    assert lab().tip(R + '{{ r.ci("ap", seed=0).low }}') == [
        "lower end of the 95% interval of the mean ap in sweep (seed=0)",
        "3 values from 1 to 4, standard deviation 1.247, over 3 values of width",
    ]
    assert lab().tip(R + '{{ r.compare("ap", {"width": 2}, {"width": 1}).p }}') == [
        "p-value of the difference in mean ap: sweep (width=2) minus sweep (width=1)",
        "Paired t-test of 3 pairs",
    ]
    assert "Take one, such as .mean" in str(lab().render(R + '{{ r.ci("ap") }}').errors[0])


def test_a_statistic_says_how_many_trials_it_lacks(lab):
    rows = [*ROWS[:-2], {"width": 4, "seed": 1}, {"width": 4, "seed": 2, FAILED: Failure("MemoryError")}]
    stored = lab(rows=rows)
    assert stored.tip(R + '{{ r.mean("ap", width=4) }}')[1:] == [
        "1 value",
        "1 trial failed with MemoryError and is left out",
        "1 of 2 trials returned no ap",
    ]
    assert stored.show(R + '{{ r.max("ap") * 2 }} {{ r.max("ap", width=1) }}').all(":has(> .ll-partial)") == [
        "8"
    ]


@pytest.mark.parametrize("number", ['r.mean("ap")', 'r.mean("ap") * 2', "r | length"])
def test_a_recorded_number_tells_when_and_how_it_was_made(lab, number):
    assert lab(RECORD).tip(f"{R}{{{{ {number} }}}}")[-2:] == [
        "sweep was recorded on 2026-03-02 with Python 3.12.1, torch 2.5, on Apple M2",
        "Kept through an edit: logging only",
    ]


def test_a_record_that_holds_is_not_marked_and_its_claims_are_checked(lab):
    assert lab(RECORD).show(R + '{{ r.mean("ap") }} {{ table(r) }}').all("[class*=outdated]") == []
    assert "is false" in str(lab(RECORD).render(R + '{% claim r.max("ap") < 0 %}x{% endclaim %}').errors[0])


def test_what_rests_on_an_outdated_record_is_marked_and_nothing_else(lab):
    text = """# Title

{{ r.max("ap") }} {{ results("toy").min("ap") }} {{ (r + results("toy")).count() }} {{ constant("lab.N") }}

{{ table(r, caption="Old") }} {{ table(results("toy")) }} {{ table(run("lab.f")) }}
"""
    shown = lab(OUTDATED, replace(OUTDATED, name="lab.f")).show(R + text)
    assert shown.all(".ll-number.ll-outdated") == ["6", "18"]
    assert shown.all(".ll-outdated-block figcaption") == ["Old Download CSV", "Download CSV"]
    assert (
        "sweep was recorded on 2026-03-02, and no longer holds: lab.train.fit changed."
        in shown.all("h1 + div")[0]
    )


@pytest.mark.parametrize(
    "check",
    ['r.max("ap") > 0', 'r.max("ap") < 0', "r.rows[0].ap < 0", "wins", 'wins or results("toy").count() < 0'],
)
def test_a_claim_on_an_outdated_record_is_neither_ticked_nor_an_error(lab, check):
    text = f'{R}{{% set wins = r.max("ap") < 0 %}}{{% claim {check} %}}x{{% endclaim %}}'
    assert lab(OUTDATED).tip(text)[0] == f"Not checked: {check}"


def test_a_text_from_an_outdated_record_is_marked_too(lab):
    assert lab(replace(OUTDATED, name="lab.f")).show('{{ run("lab.f")[0].k }}').all(".ll-outdated") == ["a"]


def test_other_claims_on_the_page_are_still_checked(lab):
    [error] = lab(OUTDATED).render(R + '{% claim results("toy").max("ap") < 0 %}x{% endclaim %}').errors
    assert "is false" in error.message
