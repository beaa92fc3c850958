"""Each kind of result's own picture."""

from typing import Any

from recsys_core import Ratings, RefusalError
from recsys_core.baselines import Baseline
from recsys_core.evaluation import Report
from recsys_core.factorization import Factorization
from recsys_core.long_tail import MissedShare, ranked_demand
from recsys_core.prediction import Average
from recsys_core.similarities import Similarity
from recsys_core.working.suggestions import Suggestions

from ..calculators.training import playable
from .baseline import stairs_chart
from .figure import SAYS, Chart
from .long_tail import demand_chart
from .prediction import pull_chart
from .ranking import bar_chart
from .reports import activity_chart
from .similarity import similarity_chart
from .training import at_end, cost_chart


def picture(result: Any, hidden: bool = False, table: str = "") -> Chart | None:
    """`hidden` leaves out the answer. Ratings from the settings' `table` get handles."""
    match result:
        case Similarity():
            return similarity_chart(result, hidden, table)
        case Average():
            return pull_chart(result, hidden, table)
        case Baseline():
            return stairs_chart(result, hidden)
        case MissedShare():
            return demand_chart(result, hidden=hidden)
        case Ratings():
            order, counts = ranked_demand(result)
            missed = MissedShare(counts, max(len(counts) // 4, 1))
            return demand_chart(missed, "Ratings", lambda place: result.items[order[place]])
        case Suggestions():
            scores = {one.item: one.score for one in result}
            return bar_chart("The ranking", SAYS["ranking"], "Score", scores)
        case Factorization():
            training = playable(result)
            return at_end(cost_chart(training), training)
        case Report():
            return activity_chart({"This method": result})
        case dict() if all(isinstance(report, Report) for report in result.values()):
            return activity_chart(result)
    raise RefusalError(f"There is no picture of a {type(result).__name__}.")
