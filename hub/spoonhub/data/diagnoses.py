"""What the doctor reports. Not saved in the journal."""

from typing import Literal

from msgspec import Struct


class Diagnosis(Struct, frozen=True):
    """One line of the doctor's report."""

    level: Literal["ok", "note", "FAIL"]
    topic: str
    text: str  # of a failure: the cause, then the fix


def ok(topic: str, text: str) -> Diagnosis:
    return Diagnosis("ok", topic, text)


def note(topic: str, text: object) -> Diagnosis:
    return Diagnosis("note", topic, str(text))


def trouble(topic: str, text: object, matters: bool = True) -> Diagnosis:
    """A failure only if this table needs the thing."""
    return Diagnosis("FAIL" if matters else "note", topic, str(text))
