"""What the screen asks at each stage of a lesson."""

from msgspec import Struct

from spoonhub.data.layout import GO
from spoonhub.sensors.driver import SWITCHES
from spoonhub.setup import words
from spoonhub.setup.lesson import Lesson

ANSWERS = ("back", "ready", "again", "down", *SWITCHES)


class Choice(Struct, frozen=True):
    """A button on the screen, and the answer that it sends."""

    answer: str
    label: str
    hint: str = ""


class LessonStep(Struct, frozen=True):
    """One screen of a lesson."""

    stage: str
    kind: str
    title: str
    text: str = ""
    choices: tuple[Choice, ...] = ()
    back: str = "Back to the list"


_TOUCH = Choice(
    "touch", "Touch module", "A small board, such as a TTP223. Too slow for close calls"
)
_CLOSING = (
    Choice("contact", "Contacts", "The spoon joins two strips or screws"),
    Choice("reed", "Reed switch", "A tiny tube that feels a magnet"),
    Choice("hall", "Hall sensor", "A three-legged chip that feels a magnet"),
    _TOUCH,
)
# This way round is rare, and is also how a pad looks that had its spoon from the start.
_OPENING = (
    _TOUCH,
    Choice("reed", "Switch that the spoon opens", "A normally closed switch"),
    Choice("again", "Neither: try again", "The spoon was on the pad from the start"),
)


def of(kind: str, name: str, lesson: Lesson | None) -> LessonStep:
    it = words.called(kind, name)
    if lesson is None:
        ready = Choice("ready", "The pads are empty")
        return LessonStep(
            "clear", kind, "Take every spoon off the pads", f"Next is {it}.", (ready,)
        )
    stage = lesson.stage
    if stage in ("settling", "measuring"):
        return LessonStep(stage, kind, "One moment…", "Keep everything still.")
    if stage == "refused":
        again = Choice("again", "Try again")
        return LessonStep(stage, kind, "That did not work", lesson.problem, (again,))
    if stage == "lift":
        if kind == "button":
            return LessonStep(stage, kind, "Now let go")
        return LessonStep(stage, kind, "Now lift it", "Take the spoon well away from the pad.")
    if lesson.learnt:
        choices = _OPENING if lesson.learnt.covered else _CLOSING
        why = "This tells the hub how closely it can time a grab."
        return LessonStep(stage, kind, f"What is under {it}?", why, choices)
    if kind == "button":
        whose = "The dealer presses it to start a round."
        if name != GO:
            whose = "Take the seats in the order of play, to the left."
        missed = Choice("down", "Nothing happens")
        return LessonStep(stage, kind, f"Press and hold {it}", whose, (missed,))
    text = "Let go of it. If the screen does not move on, tap below."
    if lesson.felt:
        text = "Something is there. Take your hand well away, then tap below."
    return LessonStep(
        stage, kind, f"Put a spoon on {it}", text, (Choice("down", "It’s down, hands off"),)
    )
