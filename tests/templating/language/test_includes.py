"""Shared parts: include, extends and import."""

import pytest


@pytest.fixture(scope="module", autouse=True)
def parts(bench):
    bench.project.write(
        {
            "docs/parts/list.md": "---\ntitle: Not shown\n---\n\nFor {{ n }} `{{ x }}`:\n\n- a\n- b\n",
            "docs/parts/plain.md": b"\xef\xbb\xbfPlain\r\n",
            "docs/parts/beside.md": "{% include './plain.md' %}",
            "docs/parts/off.md": "---\nlive: false\n---\n{{ x }}",
            "docs/parts/bad.md": "---\na: b\n---\n\n{{ typo }}\n{{ 1 + }}",
            "docs/parts/latin.md": b"caf\xe9",
            "docs/parts/loop.md": "\n{% include 'parts/loop.md' %}",
            "docs/parts/macros.md": """\
                {% set top = constant("lab.exp.N") %}
                {% macro row(n) %}
                | {{ n }} | {{ top }} |
                {% endmacro %}
                {% macro broken() %}{{ typo }}{% endmacro %}
                """,
            "docs/parts/base.md": """\
                # {{ name }}

                {% block idea %}
                Default
                {% endblock %}

                ??? note "Folded"

                    {% block folded %}{% endblock %}

                End
                """,
            "README.md": "Read {{ 1 }}",
        }
    )


@pytest.mark.parametrize(
    ("text", "box"),
    [("!!! note\n\n    X", ".admonition"), ("> X", "blockquote"), ("1. X\n\n2. b", "ol > li")],
)
def test_an_included_file_stays_in_its_container(bench, text, box):
    shown = bench.show("{% set n = 3 %}\n" + text.replace("X", "{% include 'parts/list.md' %}"))
    assert "For 3 {{ x }}:" in shown.all(f"{box} > p")
    assert shown.all(f"{box} > ul > li") == ["a", "b"]
    assert [path.name for path in shown.rendered.included] == ["list.md"]


def test_names_count_from_the_docs_folder_or_the_file(bench):
    text = (
        "{% include 'parts/beside.md' %} {% include '../README.md' %} {% include ['no.md', 'parts/off.md'] %}"
    )
    assert bench.show(text + "{% include 'no.md' ignore missing %}").text == "Plain Read 1 {{ x }}"


def test_a_page_extends_a_shared_template(bench):
    shown = bench.show(
        """\
        {% extends "parts/base.md" %}
        {% set name = "Heads" %}

        {% block idea %}
        {{ super() }} and more
        {% endblock %}

        {% block folded %}
        One {{ name }}

        {{ table(results("demo")) }}
        {% endblock %}
        """
    )
    assert shown.all("h1, p") == ["Heads", "Default and more", "One Heads", "End"]
    assert shown.all("details > p") == ["One Heads"] and shown.all("details table")


def test_macros_make_one_table(bench):
    shown = bench.show(
        "{% from 'parts/macros.md' import row %}\n| a | b |\n|-|-|\n{{ row(1) }}\n{{ row(2) }}\n"
    )
    assert shown.all("td") == ["1", "8,000", "2", "8,000"]


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ("{% include 'parts/bad.md' %}\n{{ x }}",
         ["parts/bad.md:5: 'typo'", "parts/bad.md:6: Can", "index.md:2"]),
        ("{% import 'parts/macros.md' as m %}{{ m.broken() }}", ["parts/macros.md:5: 'typo'"]),
        ("{% from 'parts/macro.md' import row %}{{ row(1) }}", ["index.md:1: There is no file"]),
        ("{% extends 'parts/bass.md' %}{% block a %}{% endblock %}", ["index.md:1: There is no file"]),
        ("{% extends 'parts/base.md' %}\n{% set name = a %}{% block idea %}\n{{ b }}{% endblock %}",
         ["index.md:2: 'a'", "index.md:3: 'b'"]),
        ("{% extends 'parts/base.md' %}{% set name = 1 %}\n{% block idae %}Lost{% endblock %}",
         ["index.md:2: The block 'idae'"]),
        ("{% include 'parts/latin.md' %}", ["index.md:1: parts/latin.md cannot be read"]),
        ("{% include 'parts/loop.md' %}", ["parts/loop.md:2: This includes or calls itself"]),
    ],
)  # fmt: skip
def test_errors_name_the_file_that_holds_them(bench, text, starts):
    errors = bench.errors(text)
    assert len(errors) == len(starts), errors
    assert all(error.startswith(start) for error, start in zip(errors, starts, strict=True)), errors


def test_an_edit_to_an_imported_file_shows(bench):
    for value in ("1", "2"):
        bench.project.write({"docs/value.md": f"{{% set v = {value} %}}"})
        assert bench.show("{% from 'value.md' import v %}{{ v }}").text == value
