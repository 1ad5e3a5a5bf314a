"""Pages stay Markdown."""

import time

import pytest

TABLE = '{{ table(results("demo"), rows="width", value="score") }}'
NASTY = "x|y <b>z</b> *w* _v_ `c` [a](b) $m$ {{ 7 * 7 }} &amp; #1 \\"
PRINT = '{{ constant("lab.exp.NASTY") }}'


@pytest.mark.parametrize(
    "text",
    [
        "```yaml\nos: ${{ matrix.os }}\n```",
        "~~~\n{% load static %}\n\n{{ x\n~~~",
        "````md\n```\n{{ x }}\n```\n\n{{ y }}\n````",
        "```\n    ```\n\n{{ x }}\n```",
        "Text\n\n    {{ x }}\n\n    {% if %}",
        "Text\n\n\t{{ x }}",
        "# Head\n    {{ x }}",
        "- item\n\n        {{ x }}",
        "1. item\n\n    ```\n    {{ x }}\n\n    {{ y }}\n    ```",
        "- ```\n  {{ x }}\n  ```",
        "!!! note\n\n        {{ x }}",
        "!!! note\n    Text\nOutside\n\n    {{ x }}",
        '=== "A"\n\n    - item\n\n            {{ x }}',
        "> ```\n> {{ x }}\n>\n> {{ y }}\n> ```",
        ">     {{ x }}",
        "`{{ x }}` and ``a ` {{ y }}`` and `two\nlines {{ z }}`",
        r"$\frac{{a}}{2}$ and \(\frac{{a}}{2}\) and ${{a}+b}$",
        "$$\n\\frac{{a}}{2}\n$$\n\n\\[\n\\frac{{a}}{2}\n\\]\n\n\\begin{align}\n{{a}}\n\\end{align}",
        "<!-- {{ x }}\n\n{% y %} -->",
        "<pre>\n{{ x }}\n\n{{ y }}\n</pre>\n\nA <CODE>{{ x }}</CODE>",
        "<script>\nlet a = {{ x }};\n\n</script>\n\n<style>a{#b{}}</style>",
        "## A {#a}\n\nText\n\n## B {#b .c}\n\n## C {: #c }",
        r"Escaped \{{ x }} and stray }} and %}",
        "---\nlive: false\n---\n{{ x }}",
        "live: false\n\n{{ x }}",
    ],
)
def test_a_page_with_tags_only_in_code_is_left_alone(bench, text):
    assert not bench.show(text).rendered.changed


@pytest.mark.parametrize(
    "text",
    [
        "- item\n\n    X",
        "- item\n    - inner\n\n        X",
        "Text\n    X",
        "!!! note\n    X",
        '???+ tip "T"\n\n    === "A"\n\n        X',
        "Note[^1]\n\n[^1]: First\n\n    X",
        "Term\n:   First\n\n    X",
        "> - item\n>\n>     X",
        "<div>\n\n    X\n\n</div>",
        "{% if true %}\n    X\n{% endif %}",
        "!!! note\n\n{% if true %}\n    One\n\n    X\n{% endif %}",
        "It costs $5, then X, then $9.",
        "From $X to $X, or $5 and X/$9.",
        "Cost ($) is X, and the rate ($/h) is not.",
        "5$/kg, or X$/kg",
        "From 5\xa0$,X\xa0$ on",
        "$a {% claim true %}X{% endclaim %} b$",
        "A lone ` tick\n\nX `code`",
        "- a ` tick\n- X ` tick",
        r"Escaped \` tick X \` and \[X\]",
        "```\nnever closed\n\nX",
        "<!-- never closed X",
        "Write <code> for code.\n\nX <code>y</code>",
        "{{ '`' }} X {{ '`' }}",
        "$5 {{ 'a$' }} X {{ '$b' }}",
        "{{ '}}' }} X {{ {'a': {'b': 1}}.a.b }}",
        "{{ [\n    1,\n\n    2,\n] | length }} X",
        "{# a ` comment #} X `code`",
        "Score: X",
    ],
)
def test_a_tag_outside_code_runs(bench, text):
    shown = bench.show(text.replace("X", "{{ 6 * 7 }}"))
    assert "42" in shown.text
    assert "6 * 7" not in shown.text


def test_code_keeps_its_braces_beside_tags(bench):
    shown = bench.show(
        "## Setup {#here}\n\n`{{ a }}` {{ 1 }} {% raw %}{{ b }} `{% endraw %}\n\n    {% c %}\n"
    )
    assert shown.all("h2#here") == ["Setup"]
    assert shown.text == "Setup {{ a }} 1 {{ b }} ` {% c %}"


def test_values_work_in_autolinks_and_attribute_lists(bench):
    shown = bench.show('<{{ "https://example.org/a" }}> <{{ "b c" }}> ![x](a.png){ width="{{ 1200 }}" }')
    assert (shown.html.a["href"], shown.html.img["width"]) == ("https://example.org/a", "1200")
    assert "<b c>" in shown.text


def test_amounts_do_not_become_maths(bench):
    assert bench.show("From ${{ 5 }}-${{ 9 }}.").text == "From $5-$9."


@pytest.mark.parametrize(
    ("text", "selector"),
    [
        ("!!! note\n\n    X", ".admonition > figure"),
        ("!!! note\n    Before X after", ".admonition > figure"),
        ("??? note\n\n    X\n    X", "details > figure"),
        ('=== "A"\n\n    X', ".tabbed-block > figure"),
        ("- X\n- b", "li > figure"),
        ("1. a\n\n    X\n\n2. b", "li > figure"),
        ("> Text\n> X\n> more", "blockquote > figure"),
    ],
)
def test_a_block_stays_in_its_container(bench, text, selector):
    shown = bench.show(text.replace("X", TABLE))
    assert shown.all(f"{selector} table")
    assert "" not in shown.all("p")


@pytest.mark.parametrize(
    ("text", "selector"),
    [
        ("X", "p"),
        ("# X", "h1"),
        ("- X", "li"),
        ("**X**", "strong"),
        ("_X_", "em"),
        ("[X](a.html)", "a"),
        ("| h |\n|---|\n| X |", "td"),
        ('!!! note "X"', ".admonition-title"),
        ("<div>X</div>", "div"),
        ("{% macro m(v) %}{{ v }}{% endmacro %}{{ m(constant('lab.exp.NASTY')) }}", "p"),
        ("{{ constant('lab.exp.NASTY') | e }}", "p"),
        ("{% live %}`X`{% endlive %}", "code"),
        ("{% live %}\n```python\nX\n```\n{% endlive %}", "code"),
        ("{% live %}<pre>X</pre>{% endlive %}", "pre"),
    ],
)
def test_text_from_results_stays_text(bench, text, selector):
    shown = bench.show(text.replace("X", PRINT))
    assert shown.all(selector) == [NASTY]
    assert not shown.all("b")


@pytest.mark.parametrize(
    "text", ["# a", "- a", "1. a", "> a", "    a", "a\n\n# b", "---", "!!! note", "a_b_ *"]
)
def test_text_cannot_open_a_block(bench, text):
    shown = bench.show(f"{{{{ {text!r} }}}}")
    assert [(each.name, each.get_text()) for each in shown.html.find_all()] == [("p", text)]


def test_safe_prints_markdown(bench):
    assert bench.show('{{ "**a**" | safe }}').all("strong") == ["a"]


def test_a_heading_gets_its_id_from_the_values(bench):
    shown = bench.show(
        '# Top {{ results("demo").max("score") }} of {{ ref("lab.exp.KD") }} {{ "a b" }}'
        "{% claim 1 %}!{% endclaim %}"
    )
    assert shown.all("h1#top-3-of-kd-a-b code") == ["KD"]


def test_values_work_in_addresses_and_attributes(bench):
    shown = bench.show(
        """
        [a](runs/{{ constant("lab.exp.N") }}/{{ "a b)" }}.html) [b]({{ "javascript:go()" }}) [c][c]
        ![{{ constant("lab.exp.N") }} {{ '"x"' }}](i.png) <img width="{{ 1200 }}" title="{{ '"' }}">

        [c]: {{ "https://example.org/?a=1&b=2" }}
        """
    )
    links = [a["href"] for a in shown.html.select("a")]
    assert links == ["runs/8000/a%20b%29.html", "javascript%3Ago%28%29", "https://example.org/?a=1&b=2"]
    first, second = shown.html.select("img")
    assert (first["alt"], second["width"], second["title"]) == ('8,000 "x"', "1200", '"')


def test_the_title_is_a_template_and_sees_the_pages_names(bench):
    shown = bench.show("---\ntitle: Top {{ n }} {{ '<b>' }}\nkind: x\n---\n{% set n = 1000 %}{{ meta.kind }}")
    assert (shown.rendered.title, shown.text) == ("Top 1,000 &lt;b&gt;", "x")


def test_a_loop_makes_one_table_also_in_an_admonition(bench):
    shown = bench.show(
        """
        !!! note

            | n | gap |
            |---|---|
            {% for n in [1, 2, 3] %}
              {% if n < 3 %}{# not the last #}
            | {{ n }} | {{ results("demo").mean("gap", width=n) | fmt(".2f") }} |
              {% endif %}
            {% endfor %}

            After
        """
    )
    assert shown.all(".admonition td") == ["1", "0.50", "2", "—"]
    assert shown.all(".admonition > p")[-1] == "After"


def test_a_tag_at_the_end_of_a_line_does_not_join_paragraphs(bench):
    assert bench.show("{% if 1 %}a{% endif %}\n\n{% claim 1 %}b{% endclaim %}\n\nc").all("p") == [
        "a",
        "b",
        "c",
    ]


def test_live_puts_values_in_code_and_maths(bench):
    shown = bench.show(
        """
        {% live %}
        `n={{ constant("lab.exp.N") }}` $x^{{{ 12 }}} = {{ 2e-9 }} + {{ 0.5 | fmt(".0%") }}$

        ```json
        {"n": {{ 1000 }}, "s": "{{ 'a b' }}"}
        ```
        {% endlive %}
        `{{ n }}`
        """
    )
    assert shown.all("code") == ["n=8000", '{"n": 1000, "s": "a b"}', "{{ n }}"]
    assert shown.all("math") == ["x12=2×10−9+50%"]


def test_a_page_saved_on_windows_gives_the_same(bench):
    text = "---\ntitle: É {{ 1 }}\n---\n\n```\n{{ x }}\n```\n{% if 1 %}\nΔ {{ 2 }}\n{% endif %}\n"
    clean, windows = bench.show(text), bench.show("\ufeff" + text.replace("\n", "\r\n"))
    assert (windows.html, windows.rendered.title) == (clean.html, "É 1")


@pytest.mark.parametrize(
    "piece",
    ["`a` ", "$a ", "\\( ", "<!-- ", "<pre> ", "<div>\n", "```a\n", "{# ", "{#a ", "- ", "[", "{{ 1 }} "],
)
def test_many_openers_take_linear_time(bench, piece):
    start = time.process_time()
    count = 2_000 if "{{" in piece else 20_000
    assert bench.renderer.render("long.md", piece * count + "\n\n{{ 1 }}", bench.lab).changed
    assert time.process_time() - start < 5
