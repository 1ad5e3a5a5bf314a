"""The rules that the study's pages keep, read from their templates."""

import re

import pytest

from tests.project import REPOSITORY

DOCS = REPOSITORY / "docs"
PAGES = sorted(path.relative_to(DOCS).as_posix() for path in [*DOCS.glob("*.md"), *DOCS.glob("methods/*.md")])

SHARED_TERMS = ["teacher", "student", "head", "generalist", "specialist", "binary", "width", "seed", "Bayes"]
TERMS = {
    "index.md": SHARED_TERMS,
    "methods/specialist-heads.md": [
        *SHARED_TERMS,
        "superclass",
        "sibling",
        "supers",
        "logit",
        "temperature",
        "KL",
    ],
}


def prose(page):
    """A page's sentences, without its tags, formulas and title."""
    text = (DOCS / page).read_text("utf-8")
    title = r"\{% block title %\}.*?\{% endblock %\}|^# [^\n]*"
    return re.sub(
        rf"{title}|\{{%.*?%\}}|\{{\{{.*?\}}\}}|\$\$.*?\$\$", "", text, flags=re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize("page", PAGES)
def test_whatever_is_bold_is_a_checked_claim(page):
    bold = re.findall(r"\*\*(.+?)\*\*", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert [text for text in bold if not re.fullmatch(r"\{% claim .*\{% endclaim %\}", text, re.DOTALL)] == []


@pytest.mark.parametrize(("page", "term"), [(page, term) for page, terms in TERMS.items() for term in terms])
def test_where_newcomers_start_a_term_first_appears_in_italics_to_be_explained(page, term):
    first = re.search(rf"(.)\b{term}s?\b(.)", prose(page), re.IGNORECASE | re.DOTALL)
    assert first.groups() == ("*", "*")
