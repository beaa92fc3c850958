import os

import pytest
from hypothesis import HealthCheck, settings

from recsys_core import Ratings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def lecture():
    return Ratings.from_matrix([[5, 3, None, 1], [4, None, 5, 2], [1, 1, 3, 5], [2, 3, 4, 5]])


@pytest.fixture(scope="session", autouse=True)
def _rooms_of_our_own(tmp_path_factory):
    """Servers that the tests start get this too, so none touches the user's own rooms."""
    os.environ["RECSYS_LAB_DATA"] = str(tmp_path_factory.mktemp("data"))
