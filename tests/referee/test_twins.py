"""Two tables get the same commands, faults and restarts. On one, a spoon is sneaked.

They must show the same. When the rest are grabbed, no wrong spoon may be named first unhedged.
"""

import random
from operator import methodcaller

import pytest

from spoonhub.sim import HubError, SimTable
from tests.games import grab
from tests.sim.tables import BOARDS, NAMES, on_two_boards
from tests.soak import runs

TWINS = runs(150, 5000)
OUTPUTS = '[[output]]\npin = 12\non = ["live", "foul", "round_over"]\n'


class Twin(SimTable):
    """Keeps all that it publishes: every state, which the drawing is made from, and every event."""

    def __init__(self, table, seed):
        super().__init__(table, seed=seed)
        self.published = []
        self.hub.subscribe(self.published.append)

    def restart(self):
        super().restart()
        self.hub.subscribe(self.published.append)

    def try_to(self, act):
        """Everything that anyone could notice of it."""
        self.published.clear()
        try:
            reply = act(self)
        except HubError as error:
            reply = (error.code, str(error))
        return reply, self.state, self.rounds, list(self.published), self.outputs


def lay_and_deal(rng, table, pads, referee):
    """One of the ways in which a round comes to be in play. Returns the covered pads."""
    pieces = table.game["spoons"] + table.game["sporks"]
    missed = pieces > 2 and rng.random() < 0.3
    laid = rng.sample(pads, min(pieces - missed, len(pads)))
    goes = referee != "relaxed" and not missed and rng.random() < 0.5
    wait_ms = rng.uniform(2100, 40_000) if goes or (referee == "relaxed" and not missed) else 10_100

    def act(twin):
        twin.lay(*laid)
        if goes:
            twin.go()
        twin.wait(wait_ms)

    return laid, act


def a_fault(rng, pads):
    """None that fakes a lift, which would be someone else moving a spoon."""
    pad, board, ms = rng.choice(pads), rng.choice(BOARDS), rng.uniform(20, 9000)
    kind, keys = rng.choice(
        [
            ("bump", {"for_ms": rng.uniform(5, 200)}),
            ("bounce", {"for_ms": 5}),
            ("stuck", {"pad": pad, "for_ms": ms}),
            ("chatter", {"pad": pad, "for_ms": ms / 3, "hz": rng.choice([20, 300])}),
            ("chatter", {"button": rng.choice(NAMES[:3]), "for_ms": ms / 3, "hz": 20}),
            ("late", {"board": board, "by_ms": ms / 30}),
            ("unplug", {"board": board, "for_ms": ms}),
            ("mend", {}),
        ]
    )
    return lambda twin: twin.fault(kind, **keys)


def a_command(rng, table, pads):
    """Any but those that end the round: Stop, scoring it, finishing, and a new game."""
    names = [player["name"] for player in table.game["players"] if not player["out"]]
    who, pad, ms = rng.choice(names), rng.choice(pads), rng.choice([50, 900, 2500, 12_000, 35_000])
    ruling = {"spoonless": who}
    if sporks := table.game["sporks"]:
        ruling = {"sporks": rng.sample(names, sporks)}
    line = rng.choice([each["id"] for each in table.rounds] or [0])
    newcomer, order = rng.choice(NAMES[:8]), [player["name"] for player in table.game["players"]]
    rng.shuffle(order)
    referee = rng.choice(["relaxed", "strict", "declared"])
    return rng.choice(
        [
            lambda twin: twin.wait(ms),
            lambda twin: twin.wait(ms),
            lambda twin: twin.wait(ms),
            a_fault(rng, pads),
            a_fault(rng, pads),
            Twin.restart,
            Twin.go,
            Twin.undo,
            lambda twin: twin.choose_referee(referee),
            lambda twin: twin.press("go"),
            lambda twin: twin.press(who),
            lambda twin: twin.join(newcomer),
            lambda twin: twin.leave(who),
            lambda twin: twin.seat(*order),
            lambda twin: twin.rule(None, **ruling),
            lambda twin: twin.correct(line, **ruling),
            lambda twin: twin.switch_off(pad),
            lambda twin: twin.switch_on(*pads),
        ]
    )


def assert_no_confident_wrong_first(table, sneaked, laid):
    """Everyone else grabs, and whatever came between, the verdict is right or hedged."""
    grab(table, *(pad for pad in laid if pad != sneaked))
    if table.state["table"]["in_play"]:
        table.stop()
    if scramble := table.scramble:
        hedged = scramble["uncertain"] or scramble["partial"] or scramble["doubtful"]
        assert hedged or sneaked in scramble["first"], scramble["headline"]


def play_twins(seed):
    """The number of steps that the twins were compared for."""
    rng = random.Random(seed)
    players = NAMES[: rng.randint(4, 6)]
    mode = rng.choice(["letters", "classic", "regal"])
    referee = rng.choice(["relaxed", "strict", "declared"])
    pads = [str(n) for n in range(1, len(players) + rng.randint(-2, 2) + 1)]
    table_file = on_two_boards(len(pads), ["go", *NAMES[:8]]) + OUTPUTS
    with Twin(table_file, seed) as honest, Twin(table_file, seed) as sneaky:

        def both(act):
            outputs = honest.try_to(act), sneaky.try_to(act)
            assert honest.game["over"] or outputs[0] == outputs[1]

        both(lambda twin: twin.start(*players, mode=mode, referee=referee))
        if mode != "regal":
            both(lambda twin: twin.rule(spoonless=players[-1]))
        laid, deal = lay_and_deal(rng, honest, pads, referee)
        both(deal)
        if rng.random() < 0.2:
            both(Twin.restart)
            both(methodcaller("wait", rng.uniform(0, 4000)))
        sneaky.press(players[0])
        sneaked = rng.choice(laid)
        sneaky.lift(sneaked, after_ms=50)
        both(lambda twin: twin.wait(600))
        for step in range(12):
            if honest.game["over"]:
                return step
            both(a_command(rng, honest, pads))
        if not honest.game["over"]:
            assert_no_confident_wrong_first(sneaky, sneaked, laid)
    return 12


@pytest.mark.soak
@pytest.mark.parametrize("batch", range(5))
def test_twin_tables_show_the_same_whether_or_not_a_spoon_has_gone(batch):
    seeds = range(batch, TWINS, 5)
    assert sum(map(play_twins, seeds)) > 10 * len(seeds)


def test_a_board_that_comes_back_after_a_restart_and_a_leave_keeps_the_doubt():
    assert play_twins(713) == 12


@pytest.mark.parametrize("seed", [995, 1250])
def test_a_restart_hides_a_sneak_when_the_other_board_has_only_a_switched_off_pad(seed):
    assert play_twins(seed) > 0
