import pytest


def lines(shown):
    return {int(line["data-line"]): line.get_text().rstrip("\n") for line in shown.html.select(".ll-line")}


def listing(bench, arguments):
    return bench.show(f"{{{{ source({arguments}) }}}}")


def test_a_listing_is_the_code_as_written_with_its_true_lines(bench):
    shown = listing(bench, "'lab.exp.KD.probs'")
    saved = (bench.project.root / "lab/exp.py").read_text().split("\n")
    first = saved.index("    @staticmethod") + 1
    assert lines(shown) == {n: saved[n - 1].removeprefix("    ") for n in range(first, first + 8)}
    assert shown.all("code")[0].startswith('@staticmethod def probs(z): """Softens.')
    assert "def" in shown.all(".highlight .k")
    link = shown.html.select_one(".ll-listing-path a")
    assert (link.text, link["href"]) == (
        "lab/exp.py",
        f"https://example.org/blob/main/lab/exp.py#L{first}-L{first + 7}",
    )


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("'lab.exp.N'", "N = 8000"),
        ("'lab.exp.KD.T'", "self.T = T"),
        ("'lab.exp.KD', docstring=false, end='self.T'", "class KD: def __init__(self, T=16): self.T = T"),
        ("'lab.exp.KD.probs', start='p = z', end='q = p'", 'p = z / 1.5 q = p @ "<G>"'),
        ("'lab.exp.KD.probs', lines=['return', 'def']", "def probs(z): return q"),
        ("'lab.exp', end='N ='", "from site_builder import experiment N = 8000"),
    ],
)
def test_options_pick_lines(bench, arguments, code):
    assert listing(bench, arguments).all("code") == [code]


def test_lines_are_highlighted_by_their_text(bench):
    assert listing(bench, "'lab.exp.KD', highlight=['p@', 'return']").all(".ll-marked") == [
        'q = p @ "<G>"',
        "return q",
    ]


def test_a_quote_ignores_white_space(bench):
    assert bench.show("""{{ quote("lab.exp.KD", 'p@"<G>"') }}""").all("p code") == ['p@"<G>"']


@pytest.mark.parametrize(
    ("call", "says"),
    [
        ("quote('lab.exp.KD', 'p = z * 1.5')", "The nearest line is: p = z / 1.5"),
        ("quote('lab.exp.KD', 'T=1')", "does not hold `T=1`"),
        ("quote('lab.exp.KD', 'z / 1')", "does not hold"),
        ("quote('lab.exp.KD', '')", "Give a fragment"),
        ("source('lab.exp.KD', highlight='gone')", "does not hold `gone`"),
        ("source('lab.exp.KD', start=3)", "Give a fragment"),
        ("source('lab.exp.KD', lines=[1, 2])", "Give a fragment"),
        ("ref('lab.exp.KD.prbs')", "Did you mean 'probs'"),
        ("ref('lab.epx.KD')", "Did you mean 'exp'"),
        ("ref('json.loads')", "not in the project"),
    ],
)
def test_code_that_is_gone_is_an_error(bench, call, says):
    [error] = bench.errors(f"{{{{ {call} }}}}")
    assert says in error


def test_a_reference_links_to_this_page_or_another_or_the_repository(bench):
    other = bench.show("{{ source('lab.exp.KD') }} {{ source('lab.exp.demo') }}", path="other.md").rendered
    shown = bench.show(
        "{{ ref('lab.exp.demo') }} {{ [ref('lab.exp.KD.probs'), ref('lab.exp.N', text='n')] | join(', ') }}\n"
        "\n"
        "{{ source('lab.exp.demo') }}\n{{ source('lab.exp.demo', start='return') }}",
        others={"other.md": other},
    )
    assert [(a.code.text, a["href"]) for a in shown.html.select("a.ll-ref")] == [
        ("demo", "#source-lab.exp.demo"),
        ("KD.probs", "/other.md#source-lab.exp.KD"),
        ("n", "https://example.org/blob/main/lab/exp.py#L3-L3"),
    ]
    assert [each["id"] for each in shown.html.select(".ll-listing")] == [
        "source-lab.exp.demo",
        "source-lab.exp.demo-2",
    ]
