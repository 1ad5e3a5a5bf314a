import pytest

from site_builder.sources.memo import Memo


@pytest.fixture
def memo(tmp_path):
    return Memo(tmp_path / "memo", (tmp_path / "memo").mkdir)


def test_a_value_is_kept_until_its_inputs_change_and_a_slot_holds_one(memo):
    assert [memo.get("slot", inputs, lambda v=v: v) for inputs, v in ["a1", "a2", "b3", "a4"]] == list("1134")
    assert len(list(memo.folder.iterdir())) == 1


@pytest.mark.parametrize("damage", [lambda b: b[:-1], lambda b: b[:-1] + b"x", lambda b: b""])
def test_a_damaged_value_is_computed_again(memo, damage):
    memo.get("slot", "a", lambda: "old")
    [file] = memo.folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert memo.get("slot", "a", lambda: "new") == "new"


def test_a_folder_that_cannot_be_made_costs_only_time(memo):
    memo.folder.write_text("a file is in the way")
    assert memo.get("slot", "a", lambda: 7) == 7
