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
