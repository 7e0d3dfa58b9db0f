"""Learns one pad or button from what changes. Pure: time is an argument."""

from collections import deque
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from spoonhub.data.layout import Wire
from spoonhub.data.signals import MS, SECOND
from spoonhub.setup import words
from spoonhub.setup.inputs import Input, InputLevels

STEADY_NS = 400 * MS
LEAST_SAMPLES = 5
PATIENCE_NS = 20 * SECOND  # for the lift
# For an electrode, in the chip's counts or in shares of its signal.
FAINTEST = 3
LEAST_SIGNAL = 10
NOISE_SHARE = 1 / 3
NEIGHBOUR_SHARE = 0.3  # any more, and a spoon next door would hide this pad's lift
LIFTED_SHARE = 0.25

LessonStage = Literal["settling", "put", "measuring", "lift", "learnt", "refused"]


class Seen(Struct, frozen=True):
    """One input over the last moment: its average level, and how far it wandered."""

    mean: float
    spread: int


Readout = Mapping[Input, Seen]


class Learnt(Struct, frozen=True):
    """The input that a pad is on, and its level without and with a spoon."""

    input: Input
    empty: int
    covered: int


class _Refusal(Exception):
    pass


class Lesson:
    """Watches a spoon being put down and lifted, or a button pressed, to find its input."""

    def __init__(self, is_pad: bool, taken: Mapping[Input, Wire], at_rest: Readout | None) -> None:
        """`at_rest` comes from the lesson before, so that a quick hand cannot outrun this one."""
        self.stage: LessonStage = "settling" if at_rest is None else "put"
        self.at_rest = at_rest or {}
        self.felt = False  # an electrode feels something, which may still be the hand
        self.problem = ""
        self.learnt: Learnt | None = None
        self._is_pad, self._taken = is_pad, taken
        self._window: deque[tuple[int, InputLevels]] = deque()
        self._lift_by_ns = 0

    def confirm(self) -> None:
        """The spoon is down and the hand away, which no electrode can tell by itself."""
        self.stage = "measuring"
        self._window.clear()

    def feed(self, levels: InputLevels, now_ns: int) -> None:
        window = self._window
        window.append((now_ns, levels))
        while len(window) > LEAST_SAMPLES and now_ns - window[1][0] >= STEADY_NS:
            window.popleft()
        if len(window) < LEAST_SAMPLES or now_ns - window[0][0] < STEADY_NS:
            return
        try:
            self._advance(self._scene(), now_ns)
        except _Refusal as refusal:
            self.stage, self.problem = "refused", str(refusal)

    def _scene(self) -> Readout:
        samples = [levels for _, levels in self._window]
        scene = {}
        for each in samples[-1]:
            values = [levels[each] for levels in samples if each in levels]
            if len(values) == len(samples) and (self._is_pad or each.address is None):
                scene[each] = Seen(sum(values) / len(values), max(values) - min(values))
        return scene

    def _advance(self, scene: Readout, now_ns: int) -> None:
        if self.stage == "settling":
            self.stage, self.at_rest = "put", scene
        elif self.stage in ("put", "measuring"):
            scene = {each: seen for each, seen in scene.items() if each in self.at_rest}
            if found := self._find(scene):
                self.learnt = Learnt(
                    found, round(self.at_rest[found].mean), round(scene[found].mean)
                )
                self.stage, self._lift_by_ns = "lift", now_ns + PATIENCE_NS
        elif self.stage == "lift":
            self._await_lift(scene, now_ns)

    def _find(self, scene: Readout) -> Input | None:
        """A pin speaks for itself, and outranks the electrodes, which feel the passing hand."""
        pins = [each for each in scene if not each.analogue and not self.at_rest[each].spread]
        restless = [each for each in pins if scene[each].spread]
        switched = [each for each in pins if self._switched(each, scene[each])]
        signals = {e: self.at_rest[e].mean - scene[e].mean for e in scene if e.analogue}
        if self.stage == "put":
            self.felt = any(signal >= LEAST_SIGNAL for signal in signals.values())
            return self._only(switched) if switched and not restless else None
        if switched:
            return self._only(switched)
        if restless:
            raise _Refusal(words.flickers(restless[0]))
        return self._electrode(signals, scene)

    def _switched(self, pin: Input, seen: Seen) -> bool:
        # Taking the spoon from a pad that is known already says nothing of the new one.
        emptied = pin in self._taken and bool(seen.mean) != self._taken[pin].on_when_high
        return not seen.spread and seen.mean != self.at_rest[pin].mean and not emptied

    def _electrode(self, signals: Mapping[Input, float], scene: Readout) -> Input:
        strongest = max(signals, key=signals.__getitem__, default=None)
        if strongest is None or signals[strongest] < FAINTEST:
            if any(s <= -LEAST_SIGNAL for each, s in signals.items() if each not in self._taken):
                raise _Refusal(words.NOT_EMPTY)
            raise _Refusal(words.nothing(self._is_pad, capacitive=bool(signals)))
        signal = signals[strongest]
        if signal < LEAST_SIGNAL:
            raise _Refusal(words.weak(strongest, round(signal), LEAST_SIGNAL))
        if max(scene[strongest].spread, self.at_rest[strongest].spread) > signal * NOISE_SHARE:
            raise _Refusal(words.noisy(strongest))
        return self._only([each for each in signals if signals[each] > signal * NEIGHBOUR_SHARE])

    def _only(self, moved: list[Input]) -> Input:
        if len(moved) > 1:
            raise _Refusal(words.several(moved))
        if moved[0] in self._taken:
            raise _Refusal(words.taken(self._taken[moved[0]]))
        return moved[0]

    def _await_lift(self, scene: Readout, now_ns: int) -> None:
        assert self.learnt
        found, empty, covered = self.learnt.input, self.learnt.empty, self.learnt.covered
        signal, seen = empty - covered, scene.get(found)
        steady = seen and seen.spread <= abs(signal) * NOISE_SHARE
        if seen and steady and (empty - seen.mean) / signal <= LIFTED_SHARE:
            if found.analogue:  # a hand nearby, then or now, can only have lowered the reading
                self.learnt = Learnt(found, max(empty, round(seen.mean)), covered)
            self.stage = "learnt"
        elif now_ns >= self._lift_by_ns:
            raise _Refusal(words.stuck(found, self._is_pad))
