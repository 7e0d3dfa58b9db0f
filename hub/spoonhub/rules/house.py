"""House rules: which fit which game, and what a new game starts from."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, get_args

from msgspec import Meta, defstruct, structs

from spoonhub.data.decoding import decode
from spoonhub.data.entries import RefereeName, Rules, Started
from spoonhub.data.errors import HubError, likely
from spoonhub.rules import modes, names
from spoonhub.rules.game import Game, Player, Who, find
from spoonhub.rules.mode import HouseRule, Mode

REFEREES = get_args(RefereeName)
_EVERY_GAME = (
    HouseRule("referee", str, "relaxed"),
    HouseRule("earliest_grab_ms", Annotated[int, Meta(ge=0, le=60_000)] | None, None),
)


def check_count(mode: Mode, count: int, error: type[HubError] = HubError) -> None:
    if count not in mode.players:
        raise error(
            f"{mode.id.title()} needs {mode.players[0]} to {mode.players[-1]} players, "
            f"not {count}; change the players or the game.",
            "player_count",
        )


def start(
    typed_names: Sequence[str],
    mode_name: str,
    dealer: Who | None,
    rules: Mapping[str, Any],
    *,
    draw: Callable[[Sequence[Player]], Player],
    earliest_grab_ms: int,
    simulated: bool,
) -> Started:
    """The first entry of a new game, with every rule settled and the dealer chosen."""
    mode = modes.find(mode_name)
    check_count(mode, len(typed_names))
    players: tuple[Player, ...] = ()
    for number, typed in enumerate(typed_names, 1):
        players += (Player(number, names.checked_name(typed, (each.name for each in players))),)
    if dealer is None:
        dealer = (draw(players) if mode.draws_dealer else players[0]).id
    return Started(
        mode.id,
        _resolve(mode, rules, players, earliest_grab_ms),
        tuple((player.id, player.name) for player in players),
        find(players, dealer).id,
        simulated,
    )


def _resolve(
    mode: Mode, rules: Mapping[str, Any], players: tuple[Player, ...], earliest_grab_ms: int
) -> Rules:
    of_modes = [rule for each in modes.MODES.values() for rule in each.house_rules]
    known = {rule.name: rule for rule in (*of_modes, *_EVERY_GAME)}
    form = defstruct("Asked", [(rule.name, rule.accepts, rule.usual) for rule in known.values()])
    asked = structs.asdict(decode(dict(rules), form, "House rules"))
    for name, rule in known.items():
        if rule not in mode.house_rules + _EVERY_GAME and asked[name] != rule.usual:
            raise HubError(
                f'The house rule "{name}" has no meaning in the {mode.id} game; leave it out.',
                "rule_does_not_fit",
            )
    check_referee(asked["referee"])
    asked["word"] = names.checked_word(asked["word"])
    asked["extra_lives"] = {_owner(players, who): n for who, n in asked["extra_lives"].items()}
    asked["rounds"] = asked["rounds"] or mode.usual_rounds(len(players))
    if asked["earliest_grab_ms"] is None:
        asked["earliest_grab_ms"] = earliest_grab_ms
    return Rules(**asked)


def check_referee(name: str) -> None:
    if name not in REFEREES:
        fix = likely(name, REFEREES)
        raise HubError(f'There is no referee "{name[:40]}"; {fix}', "unknown_referee")


def _owner(players: tuple[Player, ...], who: str) -> int:
    """JSON keys are always text, so here an id arrives as digits. A name comes first."""
    ids = {str(player.id): player.id for player in players}
    named = any(names.key(player.name) == names.key(who) for player in players)
    return find(players, who if named else ids.get(who, who)).id


def as_asked(game: Game) -> dict[str, Any]:
    """The game's rules in the form that starts another like it."""
    rules = structs.asdict(game.rules)
    lives = game.rules.extra_lives
    rules["extra_lives"] = {each.name: lives[each.id] for each in game.players if each.id in lives}
    return {rule.name: rules[rule.name] for rule in game.mode.house_rules + _EVERY_GAME}
