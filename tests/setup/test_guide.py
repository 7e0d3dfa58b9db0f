"""The lessons in virtual time, against levels as the probe would read them."""

import random

import pytest

from spoonhub.config import tablefile
from spoonhub.data.errors import HubError
from spoonhub.data.layout import Board, Wire
from spoonhub.data.signals import MS
from spoonhub.setup.draft import Draft
from spoonhub.setup.guide import Guide
from spoonhub.setup.inputs import Input
from spoonhub.setup.live import LiveView

P17, P18, P27, D2 = Input("pi", 17), Input("pi", 18), Input("pi", 27), Input("board", 2, "uno")
E0, E1 = Input("mpr121", 0, address=0x5A), Input("mpr121", 1, address=0x5A)
EMPTY, SPOON, HAND = 500, 450, 250
REED_17 = '[[pad]]\nname = 1\npin = 17\nsensor = "reed"\n'


class Parent:
    def __init__(self, table=""):
        self.draft = Draft()
        self.guide = Guide(tablefile.loads(table, "table"), self.draft)
        self.guide.boards = {"uno": Board("uno", id="a0000001")}
        self.live = LiveView()
        self.levels = {P17: 1, P18: 1, P27: 1, D2: 1, E0: EMPTY, E1: EMPTY}
        self.now_ns, self._random = 0, random.Random(6)

    def does(self, changes=(), ms=600):
        """A list is a level that will not keep still."""
        self.levels.update(changes)
        for _ in range(ms // 20):
            self.now_ns += 20 * MS
            levels = {
                each: self._random.choice(level) if isinstance(level, list) else level
                for each, level in self.levels.items()
                if level is not None
            }
            self.guide.feed(levels, self.now_ns)
            self.live.feed(self.guide.layout, levels, self.now_ns)

    def taps(self, answer):
        assert answer in [choice.answer for choice in self.guide.step().choices]
        self.guide.answer(answer)
        self.does()

    def adds_pads(self):
        self.guide.add("pads")
        self.taps("ready")
        return self

    def shows(self, pin):
        self.does({pin: 1 - self.levels[pin]})
        self.does({pin: 1 - self.levels[pin]})

    @property
    def reads(self):
        return self.guide.step().title

    @property
    def refusal(self):
        assert self.guide.step().stage == "refused"
        return self.guide.step().text


def test_the_kind_of_sensor_is_asked_once_for_each_device():
    parent = Parent().adds_pads()
    assert parent.reads == "Put a spoon on pad 1"
    parent.does({P17: 0})
    assert parent.reads == "Now lift it"
    parent.does({P17: 1})
    assert parent.reads == "What is under pad 1?"
    parent.taps("contact")
    parent.shows(P18)
    assert parent.guide.news == "Pad 2 is ready: contacts on Pi pin GPIO18."
    parent.shows(D2)
    parent.taps("reed")
    assert parent.guide.layout.pads == (
        Wire("pad", "1", 17, "contact"),
        Wire("pad", "2", 18, "contact"),
        Wire("pad", "3", 2, "reed", "uno"),
    )
    assert parent.guide.layout.boards == (Board("uno", id="a0000001"),)
    assert (parent.reads, parent.guide.step().back) == ("Put a spoon on pad 4", "No more pads")


@pytest.mark.parametrize(
    ("empty", "sensor", "invert"),
    [(0, "touch", False), (1, "touch", True), (0, "reed", True), (1, "hall", False)],
)
def test_polarity_is_learnt(empty, sensor, invert):
    parent = Parent()
    parent.does({P17: empty})
    parent.adds_pads().shows(P17)
    parent.taps(sensor)
    assert parent.guide.layout.pads == (Wire("pad", "1", 17, sensor, invert=invert),)


def test_a_spoon_that_lay_there_from_the_start_can_be_owned_up_to():
    parent = Parent()
    parent.does({P17: 0})
    parent.adds_pads().shows(P17)
    parent.taps("again")
    assert parent.reads == "Take every spoon off the pads" and not parent.draft.wires


def test_a_spoon_moved_straight_to_the_next_pad_is_not_missed():
    parent = Parent().adds_pads()
    parent.shows(P17)
    parent.taps("contact")
    parent.does({P18: 0})
    parent.does({P18: 1, P27: 0}, ms=1200)
    parent.does({P27: 1})
    assert [(pad.pin, pad.invert) for pad in parent.guide.layout.pads][2] == (27, False)


def test_a_capacitive_pad_is_measured_only_once_the_hand_is_off():
    parent = Parent().adds_pads()
    parent.does({E0: HAND, E1: 420}, ms=3000)
    assert "Take your hand well away" in parent.guide.step().text
    parent.does({E0: [SPOON - 1, SPOON + 1], E1: EMPTY - 5}, ms=20)
    parent.taps("down")
    parent.does({E0: HAND})
    assert parent.reads == "Now lift it"
    parent.does({E0: EMPTY, E1: EMPTY})
    assert parent.guide.layout.pads == (
        Wire("pad", "1", 0, "mpr121", None, False, 0x5A, EMPTY, SPOON),
    )


def test_a_hand_passing_an_electrode_does_not_spoil_a_switch():
    parent = Parent().adds_pads()
    parent.does({P17: 0, E0: HAND})
    assert parent.reads == "Now lift it"


@pytest.mark.parametrize(
    ("changes", "said", "to_try"),
    [
        ({}, "No spoon was felt", "the other to GND"),
        ({E0: EMPTY - 6}, "pin E0 is too weak: 6, where 10 is needed", "thinner tape"),
        ({E0: [430, 470]}, "too unsteady", "chargers"),
        ({E0: SPOON, E1: EMPTY - 25}, "pin E0 and MPR121 0x5A pin E1", "further apart"),
        ({E0: EMPTY + 50}, "not empty at the start", "Take everything off"),
        ({P18: [0, 1]}, "GPIO18 is too weak", "Clean the contacts"),
        ({P18: 0, D2: 0}, "Several inputs changed at once: Pi pin GPIO18 and", "one at a time"),
        ({P18: 0, P17: 0}, "Several inputs", "wires do not touch"),
        ({P17: 0}, "That is pad 1 already", "Use another"),
    ],
)
def test_a_bad_signal_is_refused_with_something_to_try(changes, said, to_try):
    parent = Parent(REED_17).adds_pads()
    parent.does(changes)
    if parent.guide.step().stage == "put":
        parent.taps("down")
    assert said in parent.refusal and to_try in parent.refusal
    assert not parent.draft.wires
    parent.levels = Parent().levels
    parent.taps("again")
    parent.taps("ready")
    parent.shows(P27)
    assert parent.reads == "What is under pad 2?"


@pytest.mark.parametrize("afterwards", [0, None])
def test_a_pad_that_sticks_or_is_unplugged_before_the_lift_is_refused(afterwards):
    parent = Parent().adds_pads()
    parent.does({D2: 0})
    parent.does({D2: afterwards}, ms=21_000)
    assert "pin D2 never felt the spoon leave" in parent.refusal


def test_the_spoon_may_come_from_a_pad_that_is_known():
    parent = Parent(REED_17)
    parent.does({P17: 0})
    parent.adds_pads().does({P17: 1, P18: 0})
    assert parent.reads == "Now lift it"


def test_buttons_need_no_questions_and_seats_keep_their_order():
    parent = Parent()
    parent.guide.add("go")
    parent.does({P27: 0})  # this one opens when pressed
    assert parent.reads == "Press and hold the Go button"
    parent.shows(P27)
    assert parent.guide.step() is None
    parent.guide.add("seats")
    parent.does()
    parent.shows(P17)
    parent.shows(P18)
    parent.guide.redo("button seat 1")
    parent.does()
    parent.shows(D2)
    assert parent.guide.layout.buttons == (
        Wire("button", "go", 27, "button", invert=True),
        Wire("button", "seat 1", 2, "button", "uno"),
        Wire("button", "seat 2", 18, "button"),
    )


def test_redo_goes_through_every_pad_that_has_no_calibration():
    parent = Parent("".join(f'[[pad]]\nname={n + 1}\npin={n}\nsensor="mpr121"\n' for n in (0, 1)))
    parent.does()
    assert parent.live.wires(parent.guide)[0]["state"] == "Needs Redo"
    parent.guide.redo("pad 1")
    parent.taps("ready")
    for electrode in (E0, E1):
        parent.does({electrode: SPOON})
        parent.taps("down")
        parent.does({electrode: EMPTY})
    assert parent.guide.step() is None
    parent.does({E0: HAND, E1: SPOON})
    assert [wire["state"] for wire in parent.live.wires(parent.guide)] == ["Empty", "Spoon"]


def test_an_abandoned_redo_keeps_the_pad_and_a_removed_name_is_used_again():
    parent = Parent(REED_17)
    parent.guide.redo("pad 1")
    parent.guide.answer("back")
    assert parent.guide.layout.pads == (Wire("pad", "1", 17),)
    parent.guide.remove("pad 1")
    assert parent.adds_pads().reads == "Put a spoon on pad 1"


def test_a_late_tap_is_ignored_and_nonsense_is_refused():
    parent = Parent().adds_pads()
    parent.does({P17: 0})
    for late in ("down", "reed"):
        parent.guide.answer(late)
    assert parent.reads == "Now lift it"
    with pytest.raises(HubError, match='did you mean "reed"'):
        parent.guide.answer("reeds")
    with pytest.raises(HubError, match='no "pad 9"'):
        parent.guide.remove("pad 9")


def test_a_removed_pad_can_be_put_back_in_its_place_until_another_takes_its_pin():
    parent = Parent(REED_17).adds_pads()
    parent.shows(P18)
    parent.taps("reed")
    parent.shows(P27)
    guide, pads = parent.guide, parent.guide.layout.pads
    for channel in ("pad 2", "pad 2", "pad 1"):
        guide.remove(channel)
    assert (guide.layout.pads, guide.listed) == (pads[2:], list(pads))
    for channel in ("pad 2", "pad 1", "pad 1"):
        guide.put_back(channel)
    assert guide.layout.pads == pads and list(parent.draft.wires) == ["pad 2", "pad 3"]
    guide.remove("pad 2")
    guide.redo("pad 3")
    parent.taps("ready")
    parent.shows(P18)
    parent.taps("reed")
    assert [(pad.name, pad.pin) for pad in guide.listed] == [("1", 17), ("3", 18)]


def test_a_colour_belongs_to_one_pad_and_outlasts_a_redo():
    parent = Parent(REED_17 + 'color = "Green"').adds_pads()
    parent.shows(P18)
    parent.taps("reed")
    guide = parent.guide
    guide.colour("pad 2", "green")
    assert guide.news == "Pad 2 is green. Pad 1 has no colour now."
    guide.remove("pad 2")
    guide.colour("pad 1", "green")
    guide.put_back("pad 2")
    guide.redo("pad 1")
    parent.taps("ready")
    parent.shows(P27)
    parent.taps("reed")
    assert [(pad.pin, pad.colour) for pad in guide.layout.pads] == [(27, "green"), (18, None)]
    with pytest.raises(HubError, match='did you mean "green"'):
        guide.colour("pad 1", "gren")
