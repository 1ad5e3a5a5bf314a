"""Random documents, with Python-Markdown itself as the judge of what is code."""

import random
import re
from textwrap import indent

from bs4 import BeautifulSoup, Comment

from site_builder.templating.language.scanner import scan
from tests.templating.bench import convert

HIDDEN = ["`X`", "``a`X``", r"$\frac{X}{2}$", r"\(X\)", "<!-- X -->", "<code>X</code>", "`a\nX`"]
PLAIN = ["word", "*it*", "$5 and", r"\` tick", "a {#id}", "[a](b)", "}}", "é"]
HIDDEN_BLOCKS = ["    X", "```\nX\n\nX\n```", "~~~~ text\n~~~\nX\n~~~~", "$$\nX\n$$", "## h\n    X"]
HEADS = ["- item", "1. item", "!!! note", '??? tip "t"', '=== "tab"', "Term\n:   meaning"]


def block(rng, inline, depth):
    kind = rng.randrange(6 if depth < 3 else 4)
    if kind < 2:
        return "Text " + " ".join(rng.choices(inline, k=rng.randint(1, 4)))
    if kind < 4:
        return "Before\n\n" + rng.choice(HIDDEN_BLOCKS) + "\n\nAfter"
    inner = blocks(rng, inline, depth + 1)
    if kind == 4:
        heads = HEADS[:-1] if depth else HEADS  # Markdown cuts a nested definition off after one paragraph
        return f"Before\n\n{rng.choice(heads)}\n\n{indent(inner, '    ')}\n\nAfter"
    return indent(inner, "> ", lambda _: True) + "\n\nAfter"


def blocks(rng, inline, depth=0):
    return "\n\n".join(block(rng, inline, depth) for _ in range(rng.randint(1, 3)))


def document(seed, inline):
    numbers = iter(range(10_000))
    return re.sub("X", lambda _: f"{{{{ v{next(numbers)} }}}}", blocks(random.Random(seed), inline))


def tags_in_prose(text):
    html = BeautifulSoup(convert(text), "html.parser")
    for hidden in [
        *html.select("code, .arithmatex"),
        *html.find_all(string=lambda s: isinstance(s, Comment)),
    ]:
        hidden.extract()
    return set(re.findall(r"\{\{ v\d+ \}\}", html.get_text()))


def test_markdown_with_no_tag_outside_code_is_unchanged(bench):
    for seed in range(500):
        text = document(seed, HIDDEN + PLAIN)
        rendered = bench.renderer.render("index.md", text, bench.lab)
        assert (rendered.changed, rendered.markdown) == (False, text), seed


def test_a_tag_leaves_the_rest_of_its_page_as_it_was(bench):
    for seed in range(100):
        text = document(seed, HIDDEN + PLAIN)
        assert (
            bench.renderer.render("index.md", text + "\n\n{{ 1 }}", bench.lab).markdown == text + "\n\n1"
        ), seed


def test_the_scanner_finds_just_the_tags_that_markdown_leaves_in_prose():
    for seed in range(200):
        text = document(seed, HIDDEN + PLAIN + ["X"] * 6)
        found = {text[span.start : span.end] for span in scan(text) if span.kind == "tag"}
        assert found == tags_in_prose(text), f"seed {seed}:\n{text}"
