import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spoonhub.config import tablefile
from spoonhub.data.errors import HubError
from spoonhub.data.layout import Board, Layout, Timing, Wire
from tests.soak import runs

CLEAN = """\
[timing]
settle_ms = 1500

[[board]]
name = "left"
port = "/dev/ttyACM0"

[[pad]]
name = "1"
pin = 17
sensor = "reed"

[[pad]]
name = "Zoë"
board = "left"
pin = 2
sensor = "contact"

[[pad]]
name = "3"
pin = 0
sensor = "mpr121"
address = 0x5B
empty = 700
covered = 650

[[button]]
name = "go"
board = "left"
pin = "A0"
"""
MEANING = Layout(
    Timing(settle_ms=1500),
    (Board("left", "/dev/ttyACM0"),),
    (
        Wire("pad", "1", 17, "reed"),
        Wire("pad", "Zoë", 2, "contact", "left"),
        Wire("pad", "3", 0, "mpr121", address=0x5B, empty=700, covered=650),
    ),
    (Wire("button", "go", "A0", "button", "left"),),
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_how_it_was_saved_changes_nothing(tmp_path, encoding, newline):
    path = tmp_path / "table.toml"
    path.write_bytes(CLEAN.replace("\n", newline).encode(encoding))
    assert tablefile.load(path) == MEANING


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("pin = 17", 'pin = "GPIO17"'),
        ("pin = 17", "pin = GPIO17  # by the fruit bowl"),
        ("pin = 17", 'Pin = "17"'),
        ("pin = 2", 'pin = "d2"'),
        ('"A0"', "a0"),
        ('"reed"', '"Reed "'),
        ('"reed"', "Reed"),
        ('"reed"', "“reed”"),
        ('name = "1"', "name = 1"),
        ('"go"', '"GO"'),
        ('board = "left"', 'board = "Left"'),
        ("0x5B", '"5b"'),
        ("[[button]]", "[button]"),
        ("[timing]", "[Timing]"),
        ("[timing]", "```toml\n[timing]"),
        ("settle_ms = 1500", 'settle-ms\u00a0= "1500"'),
    ],
)
def test_how_it_was_typed_changes_nothing(clean, typed):
    assert clean in CLEAN
    assert tablefile.loads(CLEAN.replace(clean, typed), "table.toml") == MEANING


@pytest.mark.parametrize(
    ("clean", "typed", "said"),
    [
        ('sensor = "reed"', 'sensr = "reed"', 'number 1 ("1"): unknown key "sensr"; did you mean'),
        ("[timing]", "[timeing]", 'unknown key "timeing"; did you mean "timing"?'),
        ('"reed"', '"read"', 'unknown sensor "read"; did you mean "reed"?'),
        ('sensor = "reed"', "", '"sensor" is missing'),
        ("pin = 17", "pin = 2", "Pi pin 2 is reserved"),
        ("pin = 17", "pin = 40", "Pi pin 40 does not exist"),
        ("pin = 17", 'pin = "A0"', "is no Pi pin"),
        ("pin = 17", "pin = true", '"pin" should be a whole number or text'),
        ("pin = 2", "pin = 1", "reserved for the serial link"),
        ('"A0"', '"D2"', "pin 2 is used twice, by pad Zoë and button go"),
        ('name = "3"', "name = 1", "name 1 is used twice"),
        ('board = "left"', 'board = "lift"', 'no board "lift"; did you mean "left"?'),
        ("0x5B", "0x40", "use 0x5A to 0x5D"),
        ("pin = 0", "pin = 12", "no MPR121 electrode"),
        ("1500", "-1", '"settle_ms" should be a whole number of at least 0'),
        ("pin = 17", "pin 17", "line 10"),
    ],
)
def test_a_broken_file_gets_one_sentence_with_the_place(clean, typed, said):
    with pytest.raises(HubError) as refusal:
        tablefile.loads(CLEAN.replace(clean, typed), "table.toml")
    assert said in str(refusal.value)
    assert str(refusal.value).startswith("table.toml")
    assert "\n" not in str(refusal.value)


VALUES = [
    "[]",
    "{}",
    "[1]",
    "nan",
    "1e999",
    "9" * 5000,
    "1979-05-27",
    '""',
    '"²"',
    "true",
    "[[pad]]",
]


@pytest.mark.soak
@settings(max_examples=runs(300, 30_000))
@given(
    st.lists(
        st.tuples(
            st.integers(0, CLEAN.count("\n") - 1),
            st.sampled_from(VALUES).map(str.encode) | st.binary(max_size=8),
            st.booleans(),
        ),
        min_size=1,
        max_size=3,
    )
)
def test_fuzz_gives_a_clear_error_or_a_sound_table(tmp_path, edits):
    lines = CLEAN.encode().split(b"\n")
    for number, junk, keep_key in edits:
        lines[number] = (lines[number].partition(b"=")[0] + b"= ") * keep_key + junk
    (tmp_path / "table.toml").write_bytes(b"\n".join(lines))
    with contextlib.suppress(HubError):
        wires = tablefile.load(tmp_path / "table.toml").wires
        assert len({(wire.source, wire.pin) for wire in wires}) == len(wires)
        assert all(wire.name and wire.error_ns for wire in wires)
