import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spoonhub.data.errors import HubError
from spoonhub.rules import presets
from spoonhub.sim.table import SimTable
from tests.games import crowd, grab

letters_rules = st.fixed_dictionaries(
    {
        "word": st.sampled_from(["A", "PIG", "SPOON"]),
        "sudden_death": st.booleans(),
        "extra_lives": st.fixed_dictionaries({"Player 2": st.integers(0, 2)}),
    }
)
seeds = st.integers(0, 2**32).map(random.Random)


def still_in(game):
    return [player["name"] for player in game["players"] if not player["out"]]


def any_ruling(game, rng):
    names = still_in(game)
    fair = {"spoonless": rng.choice(names)}
    foul = {"premature": rng.choice(names)}
    if game["mode"] == "regal":
        fair = {"trophy": rng.choice(names), "sporks": rng.sample(names, game["sporks"])}
        return rng.choice([fair, fair, foul, {"void": True}])
    return rng.choice([fair, fair, foul, fair | foul, {"void": True}])


def any_change(table, rng):
    game = table.game
    names = [player["name"] for player in game["players"]]
    rounds = [each["id"] for each in table.rounds] or [0]
    changes = [lambda: table.rule(**any_ruling(game, rng))] * 6 + [
        lambda: table.correct(rng.choice(rounds), **any_ruling(game, rng)),
        lambda: table.correct(rng.choice(rounds), **any_ruling(game, rng)),
        lambda: table.join(f"Player {rng.randint(1, 9)}", rng.randint(0, len(names))),
        lambda: table.leave(rng.choice(names)),
        lambda: table.rename(rng.choice(names), f"Player {rng.randint(1, 9)}"),
        lambda: table.seat(*rng.sample(names, len(names))),
        lambda: table.choose_dealer(rng.choice(names)),
        lambda: rng.choice([table.wrap_up, table.finish])(),
        table.undo,
    ]
    with suppress(HubError):
        rng.choice(changes)()


def start_any(table, rng):
    mode, rules = rng.choice(
        [
            ("letters", {"word": "AB", "sudden_death": True}),
            ("letters", {"word": "AB", "first_out_ends": True}),
            ("letters", {"word": "AB"}),
            ("classic", {"extra_lives": {"Player 1": 1}}),
            ("regal", {"rounds": 4, "premature_penalty": 1}),
        ]
    )
    table.start(*crowd(rng.randint(3, 6)), mode=mode, **rules)


@settings(max_examples=40)
@given(st.integers(2, 8), letters_rules, seeds)
def test_a_letters_game_ends_with_one_player_in(players, rules, rng):
    with SimTable() as table:
        table.start(*crowd(players), **rules)
        while not (game := table.game)["over"]:
            assert game["spoons"] == len(still_in(game)) - 1 >= 1
            table.rule(**any_ruling(game, rng))
        assert game["winners"] == still_in(game)
        assert len(game["winners"]) == 1


@settings(max_examples=80)
@given(seeds)
def test_the_dealer_is_always_in(rng):
    with SimTable() as table:
        start_any(table, rng)
        for _ in range(30):
            any_change(table, rng)
            game = table.game
            assert game["dealer"] in still_in(game)
            assert game["over"] or not game["winners"]
            assert game["winners"] or not game["over"] or game["round"] == 1


@settings(max_examples=40)
@given(seeds)
def test_undo_restores_the_exact_state(rng):
    def seen():
        return table.game, table.rounds, table.state["table"]["unscored"]

    with SimTable() as table:
        start_any(table, rng)
        table.lay()
        grab(table, *range(1, 7))
        stack = [seen()]
        for _ in range(25):
            version = table.state["version"]
            any_change(table, rng)
            if table.state["version"] == version:
                assert seen() == stack[-1]
            elif type(table.hub.sheet.saved.log[-1][1]).__name__ == "Undone":
                stack.pop()
                assert seen() == stack[-1]
            else:
                stack.append(seen())
        for earlier in reversed(stack[:-1]):
            table.undo()
            assert seen() == earlier


@settings(max_examples=40)
@given(seeds)
def test_replay_equals_the_live_state(rng):
    with SimTable() as table:
        start_any(table, rng)
        for _ in range(20):
            if rng.random() < 0.3:
                table.lay()
                grab(table, *range(1, 10))
            any_change(table, rng)
        again = SimTable(journal=table.journal)
        assert (again.game, again.rounds) == (table.game, table.rounds)
        assert again.state["version"] == table.state["version"]
        assert again.state["table"]["unscored"] == table.state["table"]["unscored"]


@pytest.mark.parametrize("preset", presets.on_offer(6)["presets"], ids=lambda preset: preset["id"])
def test_each_preset_runs_as_long_as_it_says(spoons_table, preset):
    def rounds_when_the_loser_is(pick):
        spoons_table.start(*crowd(6), mode=preset["mode"], **preset["rules"])
        while not (game := spoons_table.game)["over"]:
            loser = pick((p for p in game["players"] if not p["out"]), key=lambda p: p["strikes"])
            sporks = list(range(1, game["sporks"] + 1))
            spoons_table.rule(**{"sporks": sporks} if sporks else {"spoonless": loser["id"]})
        return game["round"]

    played = (rounds_when_the_loser_is(max), rounds_when_the_loser_is(min))
    assert preset["rounds"] == played
    assert preset["id"] != "spoon" or played == (25, 29)
