import shutil

import pytest

from site_builder.engine.session import Session
from site_builder.engine.settings import Settings
from tests.project import REPOSITORY


@pytest.fixture(scope="session")
def open_lab(real_cache):
    """`open_lab(root)` gives a session on the lab in that folder, with a copy of the site's store."""
    return lambda root, **options: Session(Settings(root, root / "lab", real_cache), **options)


@pytest.fixture
def lab_copy(project):
    """A project that holds a copy of this site's lab, to be edited."""
    shutil.copytree(REPOSITORY / "lab", project.root / "lab")
    return project
