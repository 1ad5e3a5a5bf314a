"""Ids, numbered captions and `see`, on one page. Across pages, see tests/hosts/test_references.py."""

import pytest

R = '{% set r = results("demo") %}\n'


def table(id, options=""):
    return f'\n\n{{{{ table(r, "width", value="score", id="{id}"{options}) }}}}\n\n'


def test_only_what_has_an_id_is_counted_and_see_looks_both_ways(bench):
    text = '{{ see("b") }}' + table("a") + '{{ table(r, "seed") }}' + table("b") + '{{ see("a") }}'
    shown = bench.show(R + text)
    assert shown.all(".ll-caption-number") == ["Table 1.", "Table 2."]
    assert shown.all(".ll-see") == ["Table 2", "Table 1"]
    for link in shown.html.select(".ll-see"):
        assert shown.html.select_one(f"figure{link['href']} .ll-caption-number").text == f"{link.text}."


def test_figures_are_counted_apart_from_tables(bench):
    figure = '{{ figure(r, x="width", y="score", id="growth", caption="As " ~ see("a") ~ ".") }}'
    shown = bench.show(R + '{{ see("growth") }}' + table("a") + figure)
    assert shown.html.a.text == "Figure 1"
    assert shown.all(f"figure{shown.html.a['href']} figcaption")[0].startswith("Figure 1. As Table 1.")


def test_a_heading_of_the_same_name_does_not_take_the_link(bench):
    shown = bench.show(R + '## Scores\n\n{{ see("scores") }}' + table("scores"))
    assert [target.name for target in shown.html.select(shown.html.a["href"])] == ["figure"]


def test_a_caption_can_refer_to_a_later_table(bench):
    shown = bench.show(R + table("a", ', caption="Unlike <" ~ see("b") ~ ">."') + table("b"))
    assert shown.all("figcaption")[0].startswith("Table 1. Unlike <Table 2>.")
    assert shown.all("figcaption .ll-see") == ["Table 2"]


def test_a_number_with_an_id_prints_and_calculates_as_before(bench):
    text = '{{ r.mean("score") | fmt(".2f") | id("mean") }} {{ (r.max("size") | id("size")) + 1 }}'
    shown = bench.show(R + text)
    assert shown.all(".ll-number") == ["2.00", "2,001"]
    named = shown.rendered.page.ids.named
    assert {id: each.content.text for id, each in named.items()} == {"mean": "2.00", "size": "2,000"}


def test_a_faulty_table_keeps_its_number_and_is_reported_once(bench):
    shown = bench.settled(R + table("a", ', sort="nothing"') + table("b") + '{{ see("a") }} {{ see("b") }}')
    assert len(shown.rendered.errors) == 1
    assert shown.all(".ll-see") == ["Table 1", "Table 2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{{ 1 | id("a") }}' + table("a"), "index.md:4: The id 'a' is already used at index.md:2"),
        (table("../a"), "'../a' cannot be an id"),
        ("{{ 1 | id(2) }}", "2 cannot be an id"),
        ('{{ r.mean("gap") | id("gap") }}', "NaN"),
        ('{{ table(r) | id("a") }}', 'the option id="…"'),
        ('{% live %}`{{ see("far") }}`{% endlive %}', "index.md:2: 'far' is not on this page"),
    ],
)
def test_a_slip_is_named(bench, text, message):
    errors = [str(error) for error in bench.settled(R + text).rendered.errors]
    assert message in errors[0]
