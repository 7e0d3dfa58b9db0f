"""The doctor's trial of a backend: start it as the hub would, and hear what it says first."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing

from spoonhub.data.diagnoses import Diagnosis, ok, trouble
from spoonhub.data.errors import HubError
from spoonhub.data.layout import PI, Wire
from spoonhub.data.signals import Lost, Snapshot
from spoonhub.sensors.backend import Backend

TRIAL_S = 15  # a board may take five seconds to greet, and then has to settle its clock


def trial(topic: str, backend: Backend, wires: Sequence[Wire]) -> Iterator[Diagnosis]:
    news = threading.Event()
    first: dict[str, Snapshot | Lost] = {}
    deadline = time.monotonic() + TRIAL_S
    with closing(backend):
        try:
            backend.start(news.set)
        except HubError as error:
            yield trouble(topic, error)
            return
        while True:
            news.clear()
            for report in backend.drain(time.monotonic_ns()):
                if isinstance(report, Snapshot | Lost):
                    first.setdefault(report.source, report)
            if len(first) == len(backend.sources) or not news.wait(deadline - time.monotonic()):
                break
    for source in backend.sources:
        word = first.get(source, Lost(source, f"The {source} does not answer; plug it in again."))
        if isinstance(word, Lost):
            yield trouble(topic, word.message)
        else:
            channels = [wire.channel for wire in wires if wire.source == source]
            on = [channel for channel in channels if word.levels.get(channel)]
            where = "the Pi" if source == PI else source
            state = f"Covered or pressed now: {', '.join(on) or 'none'}."
            yield ok(topic, f"Every wire on {where} can be read. {state}")
