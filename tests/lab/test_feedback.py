from recsys_lab.quiz.exam import exam_questions, exam_score
from tests.lab.browsing import Tab


def checked(topic, number, answers):
    tab = Tab("quiz", topic=topic, problem=number)
    for name, typed in answers.items():
        tab.do("answer_step", name, value=typed)
    tab.do("check_answers")
    return tab


def test_an_exam_accepts_rounded_working():
    assert exam_score(exam_questions(96)[5], "2.97") == 1  # 5.79 / 1.95


def test_no_cause_blames_a_step_that_was_marked_right():
    # 10 / (11 × 26) leaves out both square roots.
    final = {"Similarity of U1 and U2": "0.035"}
    assert "square root" in checked("cosine", 1, final).select(".diagnosis")[0].text
    lengths = {"Length of U1": "3.32", "Length of U2": "5.10"}
    tab = checked("cosine", 1, lengths | final)
    assert (len(tab.select(".ask.right")), len(tab.select(".ask.wrong"))) == (2, 1)
    assert not tab.select(".diagnosis")


def test_a_near_miss_gets_no_slip_as_well():
    tab = checked("user_based", 1, {"Prediction for U1 on M1": "3"})  # the plain average too
    assert "rounded too far" in tab.select(".ask.wrong")[0].text
    assert not tab.select(".diagnosis")


def test_the_calculator_gives_one_verdict():
    (said,) = Tab("user-based", own_answer="4").select("details [aria-live]")
    assert said.text == "Close, but rounded too far. Give two decimals or more."


def test_nothing_on_screen_gives_the_neighbours_away():
    tab = checked("user_based", 3, {"Similarity of U1 and U2": "12/(30*27)"})  # no neighbour
    assert "square root" in tab.text(".diagnosis")
    assert len(tab.select(".ask[data-cells]")) == len(tab.select(".pick button")) == 4
    tab.press("U2").press("U3").press("U4").press("U2").do("check_answers")
    assert "U3 has not rated M2" in tab.text(".ask.wrong")


def test_an_exam_gives_half_for_the_neighbours():
    # U2, U3 and U4 gave 5, 1 and 1, and their similarities are 0.96, 0.92 and 0.99.
    problem = exam_questions(96)[5]
    assert exam_score(problem, "2.97", "U2\nU4") == 1
    assert exam_score(problem, "1.5", "U2\nU4") == 0.5
    assert exam_score(problem, "1.5", "U2\nU3") == 0
    tab = Tab("quiz", tab="exam", exam=96).do("answer_exam", 6, value="(0.96*5+0.92)/1.88")
    tab.do("toggle_in_exam", 6, "U2").do("toggle_in_exam", 6, "U3")
    assert "with 1 of 10 answered" in tab.text()
    assert "You scored 0.5 of 10" in tab.do("finish_exam").text()
    assert "U3 has the rating" in tab.text(".ask.wrong")
