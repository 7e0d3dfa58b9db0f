import re
from xml.etree import ElementTree

import pytest

from hardware import draw, inspect_models
from spoonhub.config import tablefile

EXAMPLES = draw.examples()
each_example = pytest.mark.parametrize(
    "example", EXAMPLES, ids=lambda path: f"{path.parent.name}/{path.name}"
)
# From the Pi's published pinout, so that the pictures are not checked against their own source.
HEADER_PIN = {5: 29, 6: 31, 17: 11, 22: 15, 23: 16, 24: 18, 25: 22, 26: 37, 27: 13}
PICO_PIN = {f"GP{gp}": pin for gp, pin in enumerate((4, 5, 6, 7, 9, 10, 11, 12, 14), 2)}


def labels(svg):
    """Each label's words and height. Shapes are left out: they vary between schemdraw versions."""
    texts = ElementTree.fromstring(svg).iterfind(".//{*}text")
    return [("".join(text.itertext()).strip(), float(text.get("y"))) for text in texts]


def test_there_are_three_builds_with_a_pad_for_each_of_eight_players():
    tables = {path.parent.name: tablefile.load(path) for path in EXAMPLES}
    assert {name: [pad.sensor for pad in table.pads] for name, table in tables.items()} == {
        "contacts": ["contact"] * 8,
        "reed": ["reed"] * 8,
        "capacitive": ["mpr121"] * 8,
    }


@each_example
def test_the_committed_picture_is_up_to_date(example):
    committed = labels(draw.picture_of(example).read_bytes())
    fresh = labels(draw.wiring(tablefile.load(example)))
    assert sorted(words for words, _ in committed) == sorted(words for words, _ in fresh), (
        "run `make -C hardware wiring`"
    )


@each_example
def test_each_wire_is_drawn_level_with_its_pin(example):
    drawn = labels(draw.picture_of(example).read_bytes())
    heights = dict(drawn)
    pins = [label for label in drawn if re.match(r"GPIO\d|GP\d|D\d|electrode", label[0])]
    for wire in tablefile.load(example).wires:
        level, _ = min(pins, key=lambda pin: abs(pin[1] - heights[wire.channel]))
        if wire.address:
            assert level == f"electrode {wire.pin}"
            assert wire.source in heights
        elif wire.pin in PICO_PIN:
            assert level == f"{wire.pin}, pin {PICO_PIN[wire.pin]}"
            assert f"{wire.channel}: {PICO_PIN[wire.pin]}" in heights
        elif wire.board:
            assert level == f"D{wire.pin}"
        else:
            number = HEADER_PIN[wire.pin]
            assert level == f"GPIO{wire.pin}, pin {number}"
            assert {f"{number}: {wire.channel}", f"{wire.channel}: {number}"} & heights.keys()


def test_an_output_is_drawn_on_the_header_beside_the_pads():
    files = (draw.HERE / "contacts" / name for name in ("table.toml", "table-outputs.toml"))
    table = tablefile.loads("".join(path.read_text() for path in files), "both")
    drawn = dict(labels(draw.wiring(table)))
    assert drawn["GPIO12, pin 32"] == drawn["output lamp"]
    assert {"32: output lamp", "output buzzer: 33", "pad 1: 11"} <= drawn.keys()


def test_every_link_in_the_build_guides_leads_somewhere():
    links = [
        page.parent / target
        for page in draw.HERE.rglob("*.md")
        for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())
    ]
    assert {draw.picture_of(example) for example in EXAMPLES} <= set(links)
    assert [link for link in links if not link.exists()] == []


def pyramid(size, height, at=0):
    a, b, c, d = (at, at, at), (at + size, at, at), (at, at + size, at), (at, at, at + height)
    return [(a, c, b), (a, b, d), (b, c, d), (c, a, d)]


@pytest.mark.parametrize(
    ("name", "facets", "faults"),
    [
        ("pad-reed", pyramid(70, 7), []),
        ("holder-base", pyramid(36, 7) + pyramid(3, 3, at=1), []),
        ("holder-base", pyramid(36, 7), ["the magnet is not sealed in"]),
        ("holder-cap", pyramid(30, 4), ["a child could swallow it"]),
        ("pad-reed", pyramid(70, 20), ["it is over 8 mm tall"]),
        ("pad-reed", pyramid(70, 7)[1:], ["its surface has a hole"]),
        ("pad-reed", pyramid(70, 7) + pyramid(3, 3, at=1), ["it is not one solid piece"]),
        ("pad-reed", [], ["it is empty"]),
    ],
)
def test_the_model_check_finds_each_broken_promise(name, facets, faults):
    assert inspect_models.faults(name, facets) == faults
