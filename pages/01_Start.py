"""What a recommender is, and where to begin."""

from recsys_lab.engine.bridge import calculator
from recsys_lab.engine.course import course
from recsys_lab.engine.view import View
from recsys_lab.hosting.network import join_address, join_addresses, qr_code
from recsys_lab.widgets import controls
from recsys_lab.widgets.layout import card
from recsys_lab.widgets.markup import Content, Html, tag


def lesson(view: View) -> Content:
    def kind(title: str, text: str, *below: Html, page: str | None = None) -> Html:
        words = [tag("b", title), tag("span", text)]
        box = tag("div.node", words) if page is None else tag("a.node", words, href=view.link(page))
        return tag("li", box, below and tag("ul", below))

    kinds = kind(
        "Recommenders",
        "Guess what you will like.",
        kind("Content-based", "Uses what items are about.", page="content-based"),
        kind(
            "Collaborative",
            "Uses everyone’s ratings.",
            kind(
                "Memory-based",
                "Looks up similar users or items.",
                kind("User-based", "People like you liked it.", page="user-based"),
                kind("Item-based", "You liked items like it.", page="item-based"),
                page="similarity",
            ),
            kind(
                "Model-based",
                "Learns a model first: factorization, PCA, regression or a neural network.",
                page="factorization",
            ),
        ),
    )
    hero = tag(
        "div.hero",
        tag("h1", "See how a recommender gets its number"),
        tag(
            "p",
            "A recommender guesses what you will like. It starts from a matrix: a table with a row "
            "for each user, a column for each item (here, films), and a rating in some of the "
            "cells. Change any rating, and every step of the working follows.",
        ),
        tag(
            "div.row",
            tag("a.button.primary", "Open the first worked example", href=view.link("similarity")),
            tag("a.button", "Begin with why it matters", href=view.link("long-tail")),
            tag("a.button", "Practise for a quiz", href=view.link("quiz")),
        ),
    )
    lessons = (
        tag(
            "li",
            tag("a.node", tag("b", page.title), tag("span", page.summary), href=view.link(address)),
        )
        for address, page in course().items()
        if address
    )
    return [
        tag("div.welcome", hero, _join_card(view)),
        card("The kinds of recommender", tag("ul.tree", kinds)),
        card("The lessons, in order", tag("ol.lessons", lessons)),
    ]


def _join_card(view: View) -> Content:
    join, offered = join_address(view.visitor.join, view.origin), join_addresses()
    menu = controls.menu(zip(offered, offered, strict=True), join, "choose_join")
    chooser = len(offered) > 1 and controls.labelled("Phones can’t join? Try another", menu, "full")
    return join and card("Join this class", qr_code(join), tag("p", tag("b", join)), chooser)


calculator(lesson)
