"""Lists and numbers of things, as a sentence gives them."""

from collections.abc import Sequence


def listed(things: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(things[:-1])} {joint} {things[-1]}" if len(things) > 1 else "".join(things)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
