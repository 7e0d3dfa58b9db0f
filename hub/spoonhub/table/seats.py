"""Who sits at which button, and what the referee must know of a game."""

from spoonhub.data.errors import HubError
from spoonhub.data.layout import Layout
from spoonhub.data.scrambles import Scramble, Setup
from spoonhub.rules import names
from spoonhub.rules.checks import Verdict
from spoonhub.rules.game import Game, Player


def seating(game: Game, layout: Layout) -> dict[str, Player]:
    """A button named after a player is theirs; the rest go in order to the rest of the chairs."""
    if not layout.buttons:
        return {}
    known = {player.id: player for player in game.players + game.departed}
    by_key = {names.key(known[each].name): known[each] for each in game.chairs}
    own = {b: by_key.pop(names.key(b)) for b in layout.seats if names.key(b) in by_key}
    spare = (button for button in layout.seats if button not in own)
    seated = own | dict(zip(spare, by_key.values(), strict=False))
    return {button: player for button, player in seated.items() if player in game.players}


def check_buttons(game: Game, layout: Layout, error: type[HubError]) -> None:
    if game.rules.referee == "declared" and len(layout.seats) < len(game.players):
        raise error(
            f"The declared referee needs a seat button for each of {len(game.players)} players, "
            f"and this table has {len(layout.seats)}; add buttons, or choose another referee.",
            "needs_buttons",
        )


def setup(game: Game, layout: Layout) -> Setup | None:
    if game.over or not layout.pads:
        return None
    seats = tuple(button for button, player in seating(game, layout).items() if not player.out)
    referee = game.rules.referee
    if referee == "declared" and len(seats) < len(game.still_in):
        referee = "strict"  # resumed at a table with too few buttons: accuse nobody who has none
    return Setup(
        game.pieces,
        referee,
        game.rules.earliest_grab_ms,
        game.mode.needs.swaps,
        seats,
        game.sporks or 1,
    )


def declarer(scramble: Scramble, seated: dict[str, Player]) -> int | None:
    player = seated.get(scramble.declared[0]) if len(scramble.declared) == 1 else None
    return player.id if player else None


def four(game: Game, scramble: Scramble) -> Player | None:
    """Who declared first, as long as a ruling can name them."""
    return next((player for player in game.still_in if player.id == scramble.four), None)


def claimed(
    game: Game, layout: Layout, scramble: Scramble, buttons: tuple[str, ...]
) -> Verdict | None:
    """The ruling that the losers' presses amount to, unless it takes a person to decide."""
    seated = seating(game, layout)
    losers = [seated[button].id for button in buttons]
    first = scramble.four if four(game, scramble) else None
    unsure = first is None and (scramble.presses or game.rules.referee == "declared")
    if unsure and "trophy" in game.mode.needs.roles:
        return None  # the trophy was too close to call, or a press went unheard
    return Verdict(**game.mode.fair_ruling(first, losers))
