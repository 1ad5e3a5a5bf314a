import pytest

from site_builder.errors import LabError
from site_builder.sources.definitions import find
from site_builder.sources.snapshot import Snapshot

FILES = {
    "lab/__init__.py": (
        "from .models import Child as Model\nfrom lab.models import *\nfrom .a import circle\n"
    ),
    "lab/a.py": "from lab import circle\n",
    "lab/windows.py": b"\xef\xbb\xbfA = 1\r\n\x0c\r\ndef f():\r\n\treturn '\xce\x94'",
    "lab/models.py": '''\
        LOW, HIGH = 0, 1
        RATE: float = 0.1
        TWICE = 1
        TWICE = 2
        SQUARES = [n * n for n in range(3)]
        try:
            def guarded(): ...
        except ImportError:
            guarded = None

        class Base:
            def __init__(self):
                self.size = 1
            def grow(self):
                self.size = 2
            @property
            def name(self): return "get"
            @name.setter
            def name(self, value): ...

        class Child(Base): ...

        async def outer():
            def inner(): """Shares its line."""
        ''',
}


@pytest.fixture
def snapshot(project):
    project.write(FILES)
    return Snapshot(project.root, project.root / "lab")


def test_definitions_are_found_where_they_are_written(snapshot):
    expected = {
        "lab.models.HIGH": "LOW, HIGH = 0, 1",
        "lab.models.TWICE": "TWICE = 2",
        "lab.models.guarded": "def guarded(): ...",
        "lab.models.Base.size": "self.size = 1",
        "lab.models.Base.name": '@property def name(self): return "get"',
        "lab.models.outer.inner": 'def inner(): """Shares its line."""',
        "lab.Model.grow": "def grow(self): self.size = 2",
        "lab.RATE": "RATE: float = 0.1",
        "lab.windows.f": "def f(): return 'Δ'",
    }
    assert {name: " ".join(find(snapshot, name).text.split()) for name in expected} == expected
    assert find(snapshot, "lab.Model.grow").dotted == "lab.models.Base.grow"


def test_a_docstring_on_the_line_of_its_definition_cannot_be_dropped(snapshot):
    assert find(snapshot, "lab.models.outer").docstring_lines == set()


@pytest.mark.parametrize(
    ("name", "says"),
    [("lab.models.Chlid", "Did you mean 'Child'"), ("lab.models.n", "has no 'n'"), ("lab.circle", "circle")],
)
def test_a_name_that_is_not_there_is_an_error(snapshot, name, says):
    with pytest.raises(LabError, match=says):
        find(snapshot, name)
