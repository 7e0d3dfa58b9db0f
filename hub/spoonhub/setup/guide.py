"""Leads a parent from one lesson to the next, and says what the screen should ask."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from spoonhub.data.errors import HubError, NotFound, likely
from spoonhub.data.layout import COLOURS, GO, Board, Layout, Wire
from spoonhub.sensors.analogue import calibrated
from spoonhub.setup import steps, words
from spoonhub.setup.draft import Draft, free_name
from spoonhub.setup.inputs import InputLevels, input_of
from spoonhub.setup.lesson import Learnt, Lesson, Readout
from spoonhub.setup.steps import LessonStep

Adding = Literal["pads", "go", "seats"]


class _Subject(Struct, frozen=True):
    kind: Literal["pad", "button"]
    name: str
    adding: Adding | None = None  # or else it is being redone


class Guide:
    """The conversation with whoever is setting up. What it learns goes into the draft."""

    def __init__(self, saved: Layout, draft: Draft) -> None:
        self.boards: Mapping[str, Board] = {}  # those that are plugged in, by name
        self.news = ""  # what was last achieved
        self._saved, self._draft = saved, draft
        self._subject: _Subject | None = None
        self._lesson: Lesson | None = None  # none while the pads are being cleared
        self._first = ""  # the name that a run of lessons began with
        self._sensors: dict[tuple[str, bool], str] = {}  # answers, by device and polarity

    @property
    def layout(self) -> Layout:
        return self._draft.over(self._saved)

    @property
    def listed(self) -> list[Wire]:
        return self._draft.listed(self._saved)

    def add(self, what: Adding) -> None:
        self._turn_to(self._next(what))

    def redo(self, channel: str) -> None:
        wire = self._wire(channel)
        self._turn_to(_Subject(wire.kind, wire.name))

    def remove(self, channel: str) -> None:
        wire = self._draft.removed.get(channel) or self._wire(channel)
        self._turn_to(None)
        self._draft.wires[channel], self._draft.removed[channel] = None, wire
        self.news = f"{words.title(wire)} is removed."

    def put_back(self, channel: str) -> None:
        wire = self._draft.removed.get(channel) or self._wire(channel)
        self._turn_to(None)
        self._enter(wire)
        self.news = f"{words.title(wire)} is back."

    def colour(self, channel: str, colour: str | None) -> None:
        """A colour that another pad has moves to this one."""
        wire = self._wire(channel)
        if wire.kind != "pad":
            raise HubError("A button has no colour; choose a pad.")
        if colour is not None and colour not in COLOURS:
            raise HubError(f'There is no colour "{colour[:40]}"; {likely(colour, COLOURS)}')
        self._turn_to(None)
        self.news = f"{words.title(wire)} " + (f"is {colour}." if colour else "has no colour.")
        for other in self.listed:
            if colour and other.colour == colour and other != wire:
                plain = replace(other, colour=None)
                if other.channel in self._draft.removed:
                    self._draft.removed[other.channel] = plain
                else:
                    self._enter(plain)
                    self.news += f" {words.title(other)} has no colour now."
        self._enter(replace(wire, colour=colour))

    def _enter(self, wire: Wire) -> None:
        """Into the draft. A removed one whose name or pin it takes can no longer be put back."""
        draft = self._draft
        draft.wires[wire.channel] = wire
        if wire in self._saved.wires:
            del draft.wires[wire.channel]
        for gone in list(draft.removed.values()):
            if gone.channel == wire.channel or input_of(gone) == input_of(wire):
                del draft.removed[gone.channel]

    def answer(self, answer: str) -> None:
        """One that the step does not offer is ignored: the step has just moved on by itself."""
        if answer not in steps.ANSWERS:
            raise HubError(f'There is no answer "{answer[:40]}"; {likely(answer, steps.ANSWERS)}')
        step = self.step()
        if step is None or answer not in ("back", *(choice.answer for choice in step.choices)):
            return
        if answer == "back":
            self._subject = self._lesson = None
        elif answer == "ready":
            self._begin(None)
        elif answer == "again":
            self._turn_to(self._subject)
        elif self._lesson and answer == "down":
            self._lesson.confirm()
        elif self._lesson and (learnt := self._lesson.learnt):
            self._sensors[_sort(learnt)] = answer
            self._keep(learnt, answer)

    def feed(self, levels: InputLevels, now_ns: int) -> None:
        lesson, subject = self._lesson, self._subject
        if lesson is None or subject is None or lesson.stage in ("learnt", "refused"):
            return
        lesson.feed(levels, now_ns)
        if lesson.problem:
            self.news = ""
        elif (learnt := _finished(lesson)) and (sensor := self._sensor(subject, learnt)):
            self._keep(learnt, sensor)

    def step(self) -> LessonStep | None:
        if (subject := self._subject) is None:
            return None
        step = steps.of(subject.kind, subject.name, self._lesson)
        if subject.adding and step.stage in ("lift", "learnt"):
            return replace(step, back="Leave this one out")
        if subject.adding and subject.name != self._first:
            return replace(step, back=f"No more {subject.adding}")
        return step

    def _turn_to(self, subject: _Subject | None) -> None:
        if subject is None or subject != self._subject:
            self._first = subject.name if subject else ""
        self._subject, self._lesson, self.news = subject, None, ""
        if subject and subject.kind == "button":
            self._begin(None)  # nothing rests on a button

    def _begin(self, at_rest: Readout | None) -> None:
        assert self._subject
        kind, name = self._subject.kind, self._subject.name
        others = (wire for wire in self.layout.wires if (wire.kind, wire.name) != (kind, name))
        self._lesson = Lesson(kind == "pad", {input_of(wire): wire for wire in others}, at_rest)

    def _sensor(self, subject: _Subject, learnt: Learnt) -> str | None:
        """What it must be, or what its like on the same device were said to be."""
        if subject.kind == "button":
            return "button"
        if learnt.input.address is not None:
            return learnt.input.driver
        return self._sensors.get(_sort(learnt)) if subject.adding else None

    def _keep(self, learnt: Learnt, sensor: str) -> None:
        assert self._subject and self._lesson
        subject, at_rest, found = self._subject, self._lesson.at_rest, learnt.input
        wire = Wire(subject.kind, subject.name, found.pin, sensor, found.board)
        if found.address is not None:
            wire = replace(wire, chip=found.driver, address=found.address)
        if found.analogue:
            wire = replace(wire, empty=learnt.empty, covered=learnt.covered)
        else:
            wire = replace(wire, invert=wire.on_when_high != bool(learnt.covered))
        if found.board is not None:
            self._draft.boards[found.board] = self.boards[found.board]
        colours = {pad.channel: pad.colour for pad in self.layout.pads}
        self._enter(replace(wire, colour=colours.get(wire.channel)))
        self._draft.learnt.add(wire.channel)
        self.news = f"{words.title(wire)} is ready: {words.wiring(wire)}."
        self._subject, self._lesson = self._after(subject, wire), None
        if self._subject:
            self._begin(at_rest)

    def _after(self, subject: _Subject, wire: Wire) -> _Subject | None:
        if subject.adding in ("pads", "seats"):
            return self._next(subject.adding)
        waiting = (pad for pad in self.layout.pads if input_of(pad).analogue)
        pad = next((pad for pad in waiting if not calibrated(pad)), None)
        return _Subject("pad", pad.name) if pad and input_of(wire).analogue else None

    def _next(self, adding: Adding) -> _Subject:
        if adding == "pads":
            return _Subject("pad", free_name("", self.layout.pads), adding)
        name = GO if adding == "go" else free_name("seat ", self.layout.buttons)
        return _Subject("button", name, adding)

    def _wire(self, channel: str) -> Wire:
        for wire in self.layout.wires:
            if wire.channel == channel:
                return wire
        raise NotFound(f'There is no "{channel[:50]}"; choose one from the list.', "unknown_wire")


def _finished(lesson: Lesson) -> Learnt | None:
    return lesson.learnt if lesson.stage == "learnt" else None


def _sort(learnt: Learnt) -> tuple[str, bool]:
    return learnt.input.device, bool(learnt.covered)
