"""How each move changes a game.

Nothing here refuses: a correction can leave later moves without a place, and then they count
for nothing. `rules.checks` is where a new move is refused.
"""

from msgspec.structs import replace

from spoonhub.data import entries
from spoonhub.data.entries import Move, Started
from spoonhub.rules import modes
from spoonhub.rules.game import Game, Player, SheetLine


def begin(started: Started) -> Game:
    lives = started.rules.extra_lives
    players = tuple(Player(each, name, lives=lives.get(each, 0)) for each, name in started.players)
    chairs = tuple(player.id for player in players)
    mode, rules = modes.find(started.mode), started.rules
    rules = replace(rules, rounds=rules.rounds or mode.usual_rounds(len(players)))
    game = Game(mode, rules, players, started.dealer, started.simulated, chairs)
    return game.with_buttons(started.buttons)


def apply(game: Game, entry_id: int, move: Move) -> Game:
    match move:
        case entries.Ruled():
            return _ruled(game, entry_id, move)
        case entries.Renamed():
            return game.with_player(move.player, name=move.name)
        case entries.Joined():
            return _joined(game, move).with_buttons(move.buttons)
        case _ if game.over:
            return game
        case entries.Left():
            return _left(game, move.player)
        case entries.Seated():
            seats = {player: seat for seat, player in enumerate(move.order)}
            players = tuple(sorted(game.players, key=lambda player: seats[player.id]))
            chairs = tuple(player.id for player in players)
            return replace(game, players=players, chairs=chairs).with_buttons(move.buttons)
        case entries.DealerChosen():
            return replace(game, dealer=game.first_in(move.player))
        case entries.RefereeChosen():
            return replace(game, rules=replace(game.rules, referee=move.referee))
        case entries.WrappedUp():
            return replace(game, wrapped_up=True)
        case entries.Finished():
            return replace(game, over=True, abandoned=move.needs_a_round and not game.played)


def _ruled(game: Game, entry_id: int, move: entries.Ruled) -> Game:
    applied, after = None, game
    if not game.over:
        applied = move.ruling if move.ruling.void else game.mode.applicable(game, move.ruling)
    if applied and not applied.void:
        after = game.mode.score(game, applied)
        if (grabber := applied.premature) is not None:
            after = after.with_player(grabber, premature=game.player(grabber).premature + 1)
    line = SheetLine(
        entry_id,
        game.played + 1,
        game.dealer,
        move.ruling,
        move.scramble,
        applied,
        game.players,
        after.players,
    )
    return replace(after, history=(*game.history, line))


def _joined(game: Game, move: entries.Joined) -> Game:
    known = next((each for each in game.departed if each.id == move.player), None)
    if game.over:
        # Never seated, but the rulings that no longer count still need the name.
        if known or any(each.id == move.player for each in game.players):
            return game
        return replace(game, departed=(*game.departed, Player(move.player, move.name)))
    newcomer = replace(
        known or Player(move.player, move.name),
        name=move.name,
        letters=max(player.letters for player in game.still_in),
        points=min(player.points for player in game.still_in),
        out_in=None,
    )
    if known and move.keeps_score:
        letters = known.letters if known.out else max(known.letters, newcomer.letters)
        newcomer = replace(known, name=move.name, letters=letters)
    return replace(
        game,
        players=(*game.players[: move.seat], newcomer, *game.players[move.seat :]),
        departed=tuple(each for each in game.departed if each is not known),
        chairs=_chairs_with(game, move),
    )


def _chairs_with(game: Game, move: entries.Joined) -> tuple[int, ...]:
    """The newcomer takes an empty chair, their own or the nearest, moved to their seat."""
    chairs, seated = list(game.chairs), [player.id for player in game.players]
    place = chairs.index(seated[move.seat]) if move.seat < len(seated) else len(chairs)
    chairs.insert(place, move.player)
    empty = [n for n, each in enumerate(chairs) if each not in seated and n != place]
    if empty:
        del chairs[min(empty, key=lambda n: (chairs[n] != move.player, abs(n - place)))]
    return tuple(chairs)


def _left(game: Game, leaver: int) -> Game:
    after = replace(
        game,
        dealer=game.first_in(game.dealer, skip=1 if game.dealer == leaver else 0),
        players=tuple(each for each in game.players if each.id != leaver),
        departed=game.departed + tuple(each for each in game.players if each.id == leaver),
    )
    return replace(after, over=len(after.still_in) == 1)
