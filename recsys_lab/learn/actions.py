"""Moving along a path, and doing what a scene asks."""

from typing import Any

from msgspec.structs import asdict

from recsys_core import RefusalError

from ..actions.dispatch import Event, action, perform, update
from ..quiz.attempts import record
from ..quiz.progress import SCENE
from ..state import links
from ..state.visitor import Visitor
from . import library
from .library import to_scene
from .moment import Moment, stand_in


def _moment(visitor: Visitor) -> Moment:
    stop = library.current_stop(visitor)
    if stop is None:
        raise RefusalError("That scene is no longer in this path.")
    return Moment(visitor, library.current_path(visitor), stop)


@action
def go_to_scene(visitor: Visitor, scene: str) -> None:
    update(visitor, **to_scene(scene))
    library.keep_place(visitor)


@action
def return_to_scene(visitor: Visitor, token: str) -> None:
    """The browser's Back or Forward: that link's scene as it was left, and all else as it is."""
    update(visitor, **asdict(links.decode(token).settings.learn))
    library.keep_place(visitor)


@action
def turn_scene(visitor: Visitor, by: int) -> None:
    stops = library.current_path(visitor).stops
    place = stops.index(_moment(visitor).stop) + by
    go_to_scene(visitor, stops[place].id if 0 <= place < len(stops) else "")


@action
def click(visitor: Visitor, by: int) -> None:
    """One press of the clicker: reveal a little more, or take it back, and then change scene."""
    moment = _moment(visitor)
    scene, clicks = moment.scene, moment.clicks + by
    if scene.change and (moment.state.tried if by < 0 else scene.then and not moment.revealed):
        solved = moment.path.applied(scene.then, moment.stop.settings)
        update(visitor, tried=links.encode(solved) if by > 0 else "", opened_number="")
    elif scene.change or not 0 <= clicks <= scene.clicks:
        turn_scene(visitor, by)
    else:
        if (
            scene.check
            and by > 0
            and not (moment.state.reply or visitor.settings.display.projector)
        ):
            record(visitor, scene.check, SCENE + moment.stop.id, 0)  # so that it comes back
        reply = moment.state.reply or moment.state.typed * bool(scene.guess)  # not yet locked in
        update(visitor, beat=clicks, opened_number="", reply=reply * (by > 0))


@action
def answer_scene(visitor: Visitor, reply: str | None = None) -> None:
    """Settle on a guess or a choice, or have a check marked."""
    moment = _moment(visitor)
    scene, reply = moment.scene, moment.state.typed if reply is None else reply
    if scene.guess:  # the slider may have moved since the button was drawn
        reply = moment.state.typed or reply
    if not scene.check:
        return update(visitor, reply=reply, beat=1)
    verdict = moment.mark(reply).verdict
    if verdict != "unreadable" and reply != moment.state.reply and not moment.revealed:
        record(visitor, scene.check, SCENE + moment.stop.id, verdict == "right")
    return update(visitor, reply=reply, beat=int(verdict == "right" or moment.revealed))


@action
def in_scene(visitor: Visitor, do: str, args: list[Any], value: Any = None) -> None:
    """A calculator's own action, from a control in the scene's picture or matrix."""
    actor = stand_in(visitor, _moment(visitor).stop)
    perform(actor, Event(do, args, value))
    update(visitor, tried=actor.token)
