"""The page "On photographs" as a fresh clone builds it: with no model, images or store."""

import shutil

import pytest

from tests.project import REPOSITORY

RECORDS = REPOSITORY / "lab/results"
OUTDATED = "Older than the code"


@pytest.fixture
def clone(lab_copy):
    """This site's options and that one page, on a machine that lacks the extra's packages."""
    shutil.copytree(REPOSITORY / "docs/_templates", lab_copy.root / "docs/_templates")
    options, _, _ = (REPOSITORY / "mkdocs.yml").read_text("utf-8").partition("\nnav:")
    missing = {f"missing/{name}.py": "raise ImportError" for name in ("huggingface_hub", "safetensors")}
    page = (REPOSITORY / "docs/photographs.md").read_bytes()
    lab_copy.write({"mkdocs.yml": options, "docs/index.md": page, **missing})
    lab_copy.env["PYTHONPATH"] = str(lab_copy.root / "missing")
    return lab_copy


def test_the_page_is_whole_and_nothing_is_trained_or_downloaded(clone):
    log = clone.build()
    article = clone.page().article
    assert "trial" not in log and "no longer holds" not in log
    assert not (clone.root / "downloads").exists()
    assert "Figure 3" in article.text and "Table 2" in article.text
    assert OUTDATED not in article.text
    assert (clone.root / "site" / article.img["src"]).stat().st_size > 10_000


def test_an_edit_to_spec_distill_marks_the_numbers_and_fails_a_strict_build(clone):
    clone.replace("lab/experiments/specialist.py", "KD(T=1, group", "KD(T=2, group")
    assert "trial" not in clone.build()
    assert OUTDATED in clone.page().article.text
    (warning,) = (line for line in clone.failure("--strict").splitlines() if "photo_cut.record" in line)
    assert warning.startswith("WARNING") and "spec_distill changed" in warning
    assert "live-lab record photo_cut" in warning and "live-lab keep photo_cut" in warning


def test_edits_to_the_toy_world_alone_leave_the_records_true(clone):
    clone.replace("lab/experiments/specialist.py", "WIDTHS = [2, ", "WIDTHS = [2, 3, ")
    clone.replace("lab/teacher.py", "TEACHER_EPOCHS = 60", "TEACHER_EPOCHS = 61")
    clone.replace("lab/world.py", "N_MODES = 8", "N_MODES = 9")
    assert "no longer holds" not in clone.build()


def test_the_records_take_under_a_megabyte():
    sizes = [file.stat().st_size for file in RECORDS.rglob("*") if file.is_file()]
    assert 0 < sum(sizes) < 1_000_000
