"""Borrows the hardware from the table, and always gives it back."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from spoonhub.data.errors import Conflict
from spoonhub.data.layout import COLOURS, Layout
from spoonhub.data.signals import SECOND
from spoonhub.sensors.driver import Survey
from spoonhub.setup import saving, words
from spoonhub.setup.draft import Draft
from spoonhub.setup.guide import Guide
from spoonhub.setup.live import LiveView
from spoonhub.setup.probe import Probe
from spoonhub.table.commands import Announce
from spoonhub.table.pad_commands import LendSensors, Rewire, SwitchButton, SwitchPad
from spoonhub.table.table import Table

TICK_S = 0.02
ABANDONED_NS = 30 * SECOND  # with no word from any page
LEFT_NS = 2 * SECOND  # time for a reloaded page, or another one, to speak up
STRAGGLER_NS = SECOND // 2  # a leaving page's last question may arrive after its goodbye
FAULT = "Set-up stopped on a fault, and the old pads are back; try again."
MISTAKE = (
    "The table file has a mistake, so set-up starts afresh. Saving keeps that file as {aside}. "
    "The mistake: {mistake}"
)
log = logging.getLogger(__name__)


class SetupSession:
    """Guided set-up, open or closed: one for the hub's life, shared by every phone.

    Any thread may call it; its own thread alone touches hardware.
    """

    def __init__(self, table: Table, path: Path) -> None:
        self._table, self._path = table, path
        self._door = threading.Lock()  # held while set-up opens or closes
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()  # for all that follows
        self._guide: Guide | None = None  # while set-up is open
        self._draft = Draft()  # outlives a phone that fell asleep
        self._back = Layout()  # what the table gets afterwards
        self._survey: Survey | None = None  # none while looking
        self._troubles: list[str] = []
        self._live = LiveView()
        self._heard_ns = self._left_ns = 0
        self._fault = ""
        self._mistake = ""  # in the table file, when set-up was opened
        self._saves = 0  # by which any page can tell that set-up ended in a save

    def view(self) -> dict[str, object]:
        is_live = self._table.live
        with self._lock:
            if (now_ns := time.monotonic_ns()) - self._left_ns > STRAGGLER_NS:
                self._heard_ns = now_ns
            guide, survey = self._guide, self._survey or Survey()
            unsaved = len(self._draft.wires)
            shared = {"open": guide is not None, "unsaved": unsaved, "saves": self._saves}
            if guide is None:
                return shared | {"live": is_live, "fault": self._fault}
            return shared | {
                "looking": self._survey is None,
                "found": survey.found,
                "absent": survey.absent,
                "problems": survey.problems + self._troubles,
                "wires": self._live.wires(guide),
                "outputs": [words.kept(output) for output in guide.layout.outputs],
                "colours": COLOURS,
                "mistake": self._mistake,
                "inputs": self._live.inputs(),
                "step": guide.step(),
                "news": guide.news,
            }

    def open(self, stop_round: bool) -> None:
        with self._door:
            with self._lock:
                self._heard_ns = time.monotonic_ns()
                if self._guide:
                    return
            self._join()
            file = saving.read(self._path)
            guide = Guide(file.layout, self._draft)
            aside = saving.spare_name(self._path).name
            self._table.do(LendSensors(stop_round))
            with self._lock:
                self._guide, self._back, self._fault = guide, self._table.layout, ""
                self._mistake = file.mistake and MISTAKE.format(mistake=file.mistake, aside=aside)
                self._survey, self._troubles, self._live = None, [], LiveView()
            self._thread = threading.Thread(target=self._run, name="set-up", daemon=True)
            self._thread.start()

    @contextmanager
    def guide(self) -> Iterator[Guide]:
        with self._lock:
            guide = self._open_guide()
            if self._survey is None:
                raise Conflict("Set-up is still looking for sensors; wait a moment.", "looking")
            yield guide

    def look_again(self) -> None:
        with self._lock:
            self._open_guide().answer("back")
            self._survey, self._troubles, self._live = None, [], LiveView()

    def page_left(self) -> None:
        with self._lock:
            self._left_ns = time.monotonic_ns()
            self._heard_ns = self._left_ns - ABANDONED_NS + LEFT_NS

    def save(self) -> None:
        """If it fails, set-up stays open and the file is as it was."""
        with self._door:
            with self._lock:
                self._open_guide()
                layout = saving.save(self._path, self._draft, may_replace=bool(self._mistake))
                learnt = [wire for wire in layout.wires if wire.channel in self._draft.learnt]
                self._back, self._saves = layout, self._saves + 1
                self._guide, self._draft = None, Draft()
            self._join()
            self._table.do(Announce("table_file", None))
            for wire in learnt:  # one that was switched off as faulty has now been seen to work
                switch = SwitchPad if wire.kind == "pad" else SwitchButton
                self._table.do(switch(wire.name, on=True))

    def cancel(self) -> None:
        with self._door:
            with self._lock:
                self._guide, self._draft = None, Draft()
            self._join()

    def _open_guide(self) -> Guide:
        if self._guide is None:
            raise Conflict("Set-up is not open; start it first.", "setup_closed")
        return self._guide

    def _join(self) -> None:
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        try:
            while guide := self._guide:
                with ExitStack() as stack:
                    self._watch(guide, stack)
        except Exception:  # whatever went wrong, the game must get its sensors back
            log.exception("Set-up failed.")
            with self._lock:
                self._guide, self._fault = None, FAULT
        self._table.do(Rewire(self._back))

    def _watch(self, guide: Guide, stack: ExitStack) -> None:
        """Until set-up closes, or must look again."""
        with self._lock:
            layout = guide.layout
        probe, shown = Probe(layout, stack), False
        while True:
            now_ns = time.monotonic_ns()
            levels = probe.read(now_ns)
            with self._lock:
                if now_ns - self._heard_ns > ABANDONED_NS:
                    self._guide = None
                if self._guide is None or (shown and self._survey is None):
                    return
                if shown := shown or probe.ready:
                    guide.boards = {board.name: board for board in probe.survey.boards}
                    self._survey, self._troubles = probe.survey, list(probe.troubles.values())
                    guide.feed(levels, now_ns)
                    self._live.feed(guide.layout, levels, now_ns)
            time.sleep(TICK_S)
