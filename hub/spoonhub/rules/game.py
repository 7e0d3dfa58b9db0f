"""A game as it stands."""

from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from spoonhub.data import likeness
from spoonhub.data.entries import Buttons, Rules, Ruling
from spoonhub.data.errors import HubError
from spoonhub.rules import names

if TYPE_CHECKING:
    from spoonhub.rules.mode import Mode

Who = int | str  # a player's id or name


class Player(Struct, frozen=True):
    """One person in a game, with their score."""

    id: int
    name: str
    letters: int = 0
    points: int = 0
    lives: int = 0
    out_in: int | None = None  # the round that put them out
    trophies: int = 0
    premature: int = 0

    @property
    def out(self) -> bool:
        return self.out_in is not None


class SheetLine(Struct, frozen=True):
    """A line of the score sheet: a ruling, and the players before and after it."""

    id: int
    number: int
    dealer: int
    ruling: Ruling
    scramble: int | None
    applied: Ruling | None  # the part of the ruling that still counts, if any
    before: tuple[Player, ...]
    after: tuple[Player, ...]


class Game(Struct, frozen=True):
    """What replaying a game's log comes to. It is never saved."""

    mode: "Mode"
    rules: Rules
    players: tuple[Player, ...]  # in seat order
    dealer: int
    simulated: bool
    chairs: tuple[int, ...]  # like `players`, but a leaver's stays until it is needed
    played: int = 0  # rounds that counted
    departed: tuple[Player, ...] = ()
    someone_out: bool = False
    wrapped_up: bool = False
    over: bool = False
    abandoned: bool = False  # over with no round played, and so with no winner
    history: tuple[SheetLine, ...] = ()
    buttons: Buttons = {}  # those given out by name; a leaver's stays theirs until it is needed

    @property
    def still_in(self) -> tuple[Player, ...]:
        return tuple(player for player in self.players if not player.out)

    @property
    def round(self) -> int:
        """The round to play, or the last one played once the game is over."""
        return max(self.played, 1) if self.over else self.played + 1

    @property
    def sudden_death(self) -> bool:
        return self.mode.sudden_death(self)

    @property
    def word(self) -> list[str]:
        return self.mode.word(self.rules)

    @property
    def sporks(self) -> int:
        return self.mode.sporks(self)

    @property
    def spoons(self) -> int:
        return self.mode.spoons(self)

    @property
    def pieces(self) -> int:
        return self.spoons + self.sporks

    @property
    def winners(self) -> tuple[Player, ...]:
        if not self.over or self.abandoned:
            return ()
        return tuple(player for player in self.players if self.rank(player) == 1)

    def rank(self, player: Player) -> int:
        own = _standing(player)
        return 1 + sum(_standing(other) > own for other in self.players)

    def letters(self, player: Player) -> str:
        return "".join(self.word[: player.letters])

    def player(self, player_id: int) -> Player:
        return next(each for each in self.players + self.departed if each.id == player_id)

    def name(self, player_id: int) -> str:
        return self.player(player_id).name

    def with_player(self, player_id: int, **changes: Any) -> "Game":
        def changed(players: tuple[Player, ...]) -> tuple[Player, ...]:
            return tuple(replace(p, **changes) if p.id == player_id else p for p in players)

        return replace(self, players=changed(self.players), departed=changed(self.departed))

    def with_buttons(self, given: Buttons) -> "Game":
        kept = {who: button for who, button in self.buttons.items() if button not in given.values()}
        return replace(self, buttons=kept | given)

    def first_in(self, start: int, skip: int = 0) -> int:
        """The first player still in, going left from `skip` seats past the player `start`."""
        seat = [player.id for player in self.players].index(start) + skip
        return next(each.id for each in self.players[seat:] + self.players if not each.out)

    def next_round(self) -> "Game":
        return replace(self, played=self.played + 1, dealer=self.first_in(self.dealer, skip=1))


def _standing(player: Player) -> tuple[bool, int, int]:
    if player.out_in is not None:
        return (False, player.out_in, 0)
    return (True, player.points, -player.letters)


def find(players: tuple[Player, ...], who: Who) -> Player:
    """The exact name comes first, since an old game may hold two that look alike."""
    found = [each for each in players if who in (each.id, each.name)]
    if not found and isinstance(who, str):
        key = likeness.key(who)
        found = [each for each in players if likeness.key(each.name) == key]
    if found:
        return found[0]
    seated = ", ".join(player.name for player in players)
    raise HubError(
        f'"{str(who)[: names.MAX_NAME]}" is not in this game; choose from {seated}.',
        "unknown_player",
    )
