"""The protocol's bytes in, the referee's reports out."""

import tracemalloc
from binascii import crc_hqx
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spoonhub.config import tablefile
from spoonhub.data.errors import HubError
from spoonhub.data.layout import Wire
from spoonhub.data.signals import MS, Complete, Edge, Gap, Snapshot
from spoonhub.sensors.boards import protocol
from spoonhub.sensors.boards.conversation import Conversation, Restarted, Silent
from tests.soak import runs

REED = Wire("pad", "1", 2, "reed", "left")
TOUCH = Wire("pad", "2", "A0", "touch", "left")


def line(text):
    return f"{text} *{crc_hqx(text.encode(), 0xFFFF):04X}\n".encode()


GREETING = protocol.parse(line("spoonhub 1 leonardo a0000001 2,3,A0/14").strip())


class Talk:
    """A board that has been greeted and pinged, with a spoon on each pad."""

    def __init__(self, micros=0, greeting=GREETING, state="0.1"):
        self.reports, self.now_ns, self.sequence, self.micros = [], 1000 * MS, 100, micros
        self.reader = protocol.LineReader()
        self.conversation = Conversation(
            "board left", greeting, [REED, TOUCH], self.reports.append, self.now_ns, Random(1)
        )
        for _ in range(5):
            self.wait(50)
            self.hear(
                line(f"pong {self.conversation.ping(self.now_ns)[5:9].decode()} {self.micros}")
            )
        self.say("state", state)

    def wait(self, ms):
        self.now_ns += ms * MS
        self.micros = (self.micros + ms * 1000) % 2**32

    def hear(self, data):
        self.reports.clear()
        self.conversation.hear(self.reader.feed(data), self.now_ns)
        return list(self.reports)

    def next_line(self, kind, columns):
        self.wait(50)
        self.sequence += 1
        return line(f"{kind} {self.sequence} {self.micros} {columns}")

    def say(self, kind, columns):
        return self.hear(self.next_line(kind, columns))


def test_a_lift_is_reported_after_polarity_with_its_sensors_error():
    talk = Talk()
    assert talk.reports[0] == Snapshot("board left", {"pad 1": True, "pad 2": True}, talk.now_ns)
    reed, touch = talk.say("edge", "110")
    assert (reed.channel, reed.on, reed.at_ns) == ("pad 1", False, talk.now_ns)
    assert (touch.channel, touch.on) == ("pad 2", False)
    assert REED.error_ns < reed.error_ns < 2.1 * MS < TOUCH.error_ns < touch.error_ns
    assert talk.say("bounce", "1..")[0].count > 1
    assert talk.say("state", "1.0") == [Complete("board left", talk.now_ns - 1)]


def test_a_sampled_stamps_doubt_widens_its_error_and_is_never_left_out():
    greeting = protocol.parse(line("spoonhub 2 uno-r4-minima a0000001 2,3,A0/14").strip())
    talk = Talk(greeting=greeting, state="0.1 20")
    (sharp,), (stalled,) = talk.say("edge", "1.. 0"), talk.say("edge", "0.. 4000")
    assert 4 * MS < stalled.error_ns - sharp.error_ns < 4.2 * MS
    assert talk.say("edge", "1..") == []
    assert Gap in map(type, talk.say("state", "1.1 20"))


@pytest.mark.parametrize(
    ("model", "typed", "usual"),
    [
        *(("pico", typed, "GP4") for typed in ('"GP4"', '"gp 4"', '"GPIO4"', "4")),
        *(("esp32", typed, "GPIO4") for typed in ('"GPIO4"', '"IO4"', '"D4"', "4")),
        ("pico2", '"GP0"', "GP0"),
        ("uno-r4-wifi", '"D4"', 4),
    ],
)
def test_a_pin_is_found_as_people_write_it(tmp_path, model, typed, usual):
    (tmp_path / "table.toml").write_text(
        f'[[board]]\nname = "b"\n[[pad]]\nname = "1"\nboard = "b"\npin = {typed}\nsensor = "reed"'
    )
    wires = tablefile.load(tmp_path / "table.toml").wires
    greeting = protocol.parse(line(f"spoonhub 2 {model} a0000001 0,4,13").strip())
    sent = Conversation("board b", greeting, wires, print, 0, Random()).ping(0)
    assert greeting.usual_pins[sent.split()[-1].index(b"1")] == usual


@pytest.mark.parametrize(
    "damage",
    [lambda sent: b"", lambda sent: sent[:12] + b"\n", lambda sent: sent.replace(b"1..", b"0..")],
    ids=["lost", "half a line", "a flipped bit"],
)
def test_a_damaged_line_is_a_gap_before_anything_is_complete(damage):
    talk = Talk()
    last_good_ns = talk.now_ns
    assert talk.hear(damage(talk.next_line("edge", "1.."))) == []
    reports = talk.say("edge", "..0") + talk.say("state", "1.0")
    assert [type(each) for each in reports] == [Snapshot, Gap, Edge, Gap, Snapshot, Complete]
    assert (reports[1].since_ns, reports[3].at_ns) == (last_good_ns, talk.now_ns)
    assert reports[4].levels == {"pad 1": False, "pad 2": False}
    assert Gap not in map(type, talk.say("state", "1.0"))


def test_slow_pings_date_nothing_before_the_conversation():
    reports = []
    conversation = Conversation(
        "board left", GREETING, [REED], reports.append, 1000 * MS, Random(1)
    )
    for ms in range(1000, 1005):
        token = conversation.ping(ms * MS)[5:9].decode()
        conversation.hear([protocol.Pong(token, (ms + 800) * 1000, 27)], (ms + 801) * MS)
    for sequence, ms in enumerate([1500, 1900]):  # the first had waited in the board's queue
        conversation.hear([protocol.Levels("state", sequence, ms * 1000, "0..")], 1901 * MS)
    assert [each.at_ns // (10 * MS) for each in reports if isinstance(each, Snapshot)] == [110]


def test_a_wrap_is_no_restart():
    talk = Talk(micros=2**32 - 320_000)
    (edge,) = talk.say("edge", "1..")
    assert (talk.micros, edge.at_ns) == (30_000, talk.now_ns)


def test_a_restart_is_no_wrap_even_just_when_one_is_due():
    talk = Talk(micros=2**32 - 320_000)
    talk.sequence = 0
    with pytest.raises(Restarted):
        talk.say("edge", "1..")
    assert talk.reports == []


def test_a_board_that_stops_talking_or_listening_is_given_up():
    talk = Talk()
    talk.wait(1400)
    talk.hear(b"")
    talk.wait(200)
    with pytest.raises(Silent):
        talk.hear(b"noise\n")
    talk = Talk()
    with pytest.raises(Silent):
        for _ in range(40):
            talk.conversation.ping(talk.now_ns)
            talk.say("state", "0.1")


@given(st.lists(st.binary(max_size=300)))
def test_noise_invents_nothing_and_the_next_line_is_heard(noise):
    talk = Talk()
    assert [report for chunk in noise for report in talk.hear(chunk)] == []
    talk.hear(b"\n")
    assert [type(each) for each in talk.say("edge", "1..")] == [Edge]


@pytest.mark.soak
def test_fuzz_a_mangled_stream_gives_true_edges_and_owns_up_to_the_rest():
    rng = Random(4)
    for _ in range(runs(200, 20_000)):
        talk, true, heard = Talk(), [], []
        for level in "101010":
            sent = bytearray(talk.next_line("edge", f"{level}.."))
            true.append((talk.now_ns, level == "0"))
            if rng.random() < 0.3:
                at = rng.randrange(len(sent))
                sent[at : at + rng.randrange(4)] = rng.randbytes(rng.randrange(4))
            heard += talk.hear(bytes(sent))
        heard += talk.hear(b"\n") + talk.say("state", "0.1")
        edges = [(each.at_ns, each.on) for each in heard if isinstance(each, Edge)]
        gaps = [each for each in heard if isinstance(each, Gap)]
        assert set(edges) <= set(true)
        for at_ns, _ in set(true) - set(edges):
            assert any(gap.since_ns <= at_ns <= gap.at_ns for gap in gaps)


def test_an_endless_line_takes_no_memory():
    reader, chunk = protocol.LineReader(), b"x" * 4096
    tracemalloc.start()
    try:
        assert not any(reader.feed(chunk) for _ in range(1000))
        kept = tracemalloc.take_snapshot().filter_traces(
            [tracemalloc.Filter(True, protocol.__file__)]
        )
    finally:
        tracemalloc.stop()
    assert sum(trace.size for trace in kept.traces) < 10_000


@pytest.mark.parametrize(
    ("pin", "words"),
    [(7, "pin 7, which this Leonardo cannot watch; .* 2, 3, A0"), (14, "A0 and 14 are one pin")],
)
def test_a_wire_on_an_impossible_pin_is_explained(pin, words):
    with pytest.raises(HubError, match=words):
        Conversation("board left", GREETING, [TOUCH, Wire("pad", "3", pin)], print, 0, Random())
