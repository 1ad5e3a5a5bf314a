"""A key of `labels`, `formats` or `colors` is reported only if nothing on the whole site uses it."""

from tests.project import CONFIG, Project

LAB = """
from site_builder import experiment

@experiment(grid={"head": ["binary", "full"], "width": [1, 2]})
def sweep(head, width):
    return {"ap": width / 4, "loss": 1 / width}
"""
SHARED = """\
{% set r = results("sweep") %}
{% set names = {"ap": "AP", "loss": "Loss", "full": "All", 2: "Wide", "widht": "Width"} %}
{% set formats = {"ap": ".1%", "loss": ".2f", "los": ".3f"} %}
"""


def test_only_keys_that_no_page_uses_are_reported_and_fail_a_strict_build(tmp_path):
    start = '{% from "_shared.md" import r, names, formats %}\n'
    colors = "{live-lab: {colors: {binary: blue, ful: red}}}]"
    project = Project(tmp_path).write(
        {
            "mkdocs.yml": CONFIG.replace("live-lab]", colors) + "exclude_docs: _shared.md\n",
            "lab/sweep.py": LAB,
            "docs/_shared.md": SHARED,
            "docs/index.md": start + '{{ table(r, "width", value="ap", labels=names, formats=formats) }}',
            "docs/loss.md": start + '{{ figure(r, "width", "loss", "head", labels=names, formats=formats) }}',
        }
    )
    warnings = [line for line in project.failure("--strict").splitlines() if line.startswith("WARNING")]
    assert len(warnings) == 3
    for key, meant in [
        ("'widht' of labels", "width"),
        ("'los' of formats", "loss"),
        ("'ful' of colors", "full"),
    ]:
        assert any(f"{key}. Did you mean '{meant}'?" in line for line in warnings)
    assert "index.md:2: " in warnings[0]
