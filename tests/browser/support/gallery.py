"""A small site with a figure and a table in each place where they must work."""

MATERIAL = """\
site_name: Gallery
site_url: {url}
theme:
  name: material
  font: false
  features: [navigation.instant]
  palette:
    - {{media: "(prefers-color-scheme: light)", scheme: default,
       toggle: {{icon: material/brightness-7, name: Dark}}}}
    - {{media: "(prefers-color-scheme: dark)", scheme: slate,
       toggle: {{icon: material/brightness-4, name: Light}}}}
plugins: [search, live-lab: {{colors: {{pinned: purple}}}}]
markdown_extensions:
  [admonition, pymdownx.details, pymdownx.superfences, pymdownx.tabbed: {{alternate_style: true}}]
"""

STOCK = """\
site_name: Gallery
use_directory_urls: false
theme: {name: mkdocs, highlightjs: false}
plugins: [search, live-lab]
exclude_docs: large.md
"""

HOSTILE = "<b>bold</b> &amp; 'q' \"d\" %{x} $5-$10"

LAB = f'''\
from site_builder import experiment

HEADS = ["generalist", "binary labels", "binary", "siblings", "supers"]


@experiment(
    title="How small can a one-class specialist be, before it is no use at all?",
    grid={{"width": [2, 4, 8, 16, 32], "head": HEADS, "seed": [0, 1]}},
)
def sweep(width, head, seed):
    """Invented scores with the shape of real ones."""
    n = HEADS.index(head)
    ap = 0.985 - (1 + abs(n - 2) / 3 + seed / 4) / (width + 1)
    return {{"ap": ap, "params": width * (width + 14 + 3 * n)}}


def rows():
    return {{"name": ["b10", "b9", "a", "c"], "score": [1000.5, -2.0, None, 30.0]}}


def many():
    return [{{"n": n, "root": n**0.5, "name": f"row {{n}}", "odd": n % 2, "inverse": 1 / (n + 1)}}
            for n in range(10_000)]


def hostile():
    return [{{"x": {HOSTILE!r}, "y": n, "series": {HOSTILE!r} + str(n)}} for n in (1, 2)]


def wordy():
    name = "a series whose name goes on for much longer than any phone is wide, number "
    return [{{"x": x, "y": 10.0**-x * (n + 1) + s * 10.0**-x, "series": name + str(n)}}
            for n in range(3) for x in (i / 8 for i in range(40)) for s in (0, 0.4)]


def subplots():
    import numpy as np
    from plotly.subplots import make_subplots

    figure = make_subplots(1, 2, subplot_titles=["Wave", "Heat"]).update_layout(title="Two panels")
    x = np.linspace(0, 6, 20)
    figure.add_scatter(x=x, y=np.sin(x), name="pinned", row=1, col=1)
    figure.add_scatter(x=x, y=np.cos(x), name="free", row=1, col=1)
    z = np.arange(12.0).reshape(3, 4)
    return figure.add_heatmap(z=z, colorscale=["white", "var(--ll-blue)"], row=1, col=2)
'''

SWEEP = """\
{{ figure(results("sweep"), x="params", y="ap", color="head", log_x=true,
          labels={"ap": "Average precision", "params": "Parameters"},
          lines={"teacher": 0.989, "Bayes": 0.999}) }}
"""
BARS = '{{ figure(results("sweep"), x="width", y="ap", color="head", kind="bar", title="") }}'
GAP = '<div style="height: 3000px"></div>'

FILES = {
    "lab/gallery.py": LAB,
    "docs/index.md": f"# Home\n\n[To the figures](deep/figures.md)\n\n{BARS}\n",
    "docs/deep/figures.md": f"# Figures\n\n[To the tables](../tables.md)\n\n{SWEEP}\n{GAP}\n\n{BARS}\n",
    "docs/far.md": f"# Far\n\n{GAP}\n\n{SWEEP}\n{GAP}\n",
    "docs/hidden.md": f"""\
        # Hidden

        === "Words"

            Only words.

        === "Bars"

            {BARS}

        ??? note "Fold"

            {BARS}
        """,
    "docs/hostile.md": """\
        # Hostile

        {% set rows = run("lab.gallery.hostile") %}
        {% set text = rows[0].x %}
        {{ figure(rows, "x", "y", "series", kind="bar", title=text, caption=text,
                  labels={"y": text}, lines={text[:11]: 1.5}) }}
        """,
    "docs/kinds.md": """\
        # Kinds

        {{ figure(run("lab.gallery.subplots"), caption="A wave and a heatmap.") }}

        {{ figure(run("lab.gallery.wordy"), "x", "y", "series", log_y=true, height=460) }}
        """,
    "docs/tables.md": """\
        # Tables

        {{ table(run("lab.gallery.rows"), caption="Four rows.") }}

        {% set r = results("sweep") %}
        {{ table(r, rows="width", columns="head", value="ap", best=true, caption="Mean ± deviation.") }}

        {{ table(r, folded=true) }}

        The mean is {{ r.mean("ap") }}. {% claim r.mean("ap") > 0 %}It is positive.{% endclaim %}
        See {{ ref("lab.gallery.sweep") }} and {{ quote("lab.gallery.sweep", "HEADS.index(head)") }}.

        {{ source("lab.gallery.sweep") }}
        """,
    "docs/large.md": '# Large\n\n{{ table(run("lab.gallery.many")) }}\n',
}
