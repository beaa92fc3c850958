"""Practice: generated problems, concept questions, a mock exam, progress and worksheets."""

from recsys_lab.engine.view import View
from recsys_lab.quiz.concept_tab import concept_tab
from recsys_lab.quiz.exam_tab import exam_tab
from recsys_lab.quiz.problem_tab import problem_tab
from recsys_lab.quiz.progress_tab import progress_tab
from recsys_lab.quiz.worksheet import worksheet_tab
from recsys_lab.widgets import controls
from recsys_lab.widgets.kept_work import exam_under_way
from recsys_lab.widgets.layout import heading
from recsys_lab.widgets.markup import Content, tag

IDEA = (
    "Each step is marked. An early slip is carried forward, and we tell you where your number "
    "came from."
)
TABS = {
    "problems": ("Problems", problem_tab),
    "concepts": ("Concepts", concept_tab),
    "exam": ("Mock exam", exam_tab),
    "progress": ("Progress", progress_tab),
    "worksheets": ("Worksheets", worksheet_tab),
}


def lesson(view: View) -> Content:
    tab = view.settings.quiz.tab
    return [
        heading(view, IDEA),
        controls.tabs(
            view, "tab", {name: title for name, (title, _) in TABS.items()}, "Kinds of practice"
        ),
        exam_under_way(view),
        tag("div", TABS[tab][1](view), data_key=tab),
    ]
