"""A game as it stands."""

from msgspec import Struct

from spoonhub.data.entries import Mode, Rules, Ruling
from spoonhub.data.errors import HubError
from spoonhub.rules import names, regal

Who = int | str  # a player's id or name


class Player(Struct, frozen=True):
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


class Round(Struct, frozen=True):
    id: int
    number: int
    dealer: int
    ruling: Ruling
    scramble: int | None
    applied: Ruling | None  # the part of the ruling that still counts, if any
    before: tuple[Player, ...]
    after: tuple[Player, ...]


class Game(Struct, frozen=True):
    mode: Mode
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
    history: tuple[Round, ...] = ()

    @property
    def still_in(self) -> tuple[Player, ...]:
        return tuple(player for player in self.players if not player.out)

    @property
    def round(self) -> int:
        """The round to play, or the last one played once the game is over."""
        return max(self.played, 1) if self.over else self.played + 1

    @property
    def sudden_death(self) -> bool:
        return (
            self.mode == "classic"
            or self.wrapped_up
            or (self.rules.sudden_death and self.someone_out)
        )

    @property
    def sporks(self) -> int:
        if self.mode != "regal":
            return 0
        return regal.CHART[len(self.players)].sporks + self.rules.sporks_galore

    @property
    def spoons(self) -> int:
        return len(self.players) - self.sporks if self.mode == "regal" else len(self.still_in) - 1

    @property
    def pieces(self) -> int:
        return self.spoons + self.sporks

    @property
    def winners(self) -> tuple[Player, ...]:
        return tuple(player for player in self.players if self.over and self.rank(player) == 1)

    def rank(self, player: Player) -> int:
        return 1 + sum(_standing(other) > _standing(player) for other in self.players)

    def letters(self, player: Player) -> str:
        return "".join(names.spell(self.rules.word)[: player.letters])

    def next_penalty_is_last(self, player: Player) -> bool:
        """Whether it would put them out, but for any extra life."""
        return self.sudden_death or player.letters + 1 >= len(names.spell(self.rules.word))

    def name(self, player_id: int) -> str:
        return next(each.name for each in self.players + self.departed if each.id == player_id)


def _standing(player: Player) -> tuple[bool, int, int]:
    if player.out_in is not None:
        return (False, player.out_in, 0)
    return (True, player.points, -player.letters)


def find(players: tuple[Player, ...], who: Who) -> Player:
    """The exact name comes first, since an old game may hold two that look alike."""
    found = [each for each in players if who in (each.id, each.name)]
    if not found and isinstance(who, str):
        key = names.key(who)
        found = [each for each in players if names.key(each.name) == key]
    if found:
        return found[0]
    seated = ", ".join(player.name for player in players)
    raise HubError(
        f'"{str(who)[: names.MAX_NAME]}" is not in this game; choose from {seated}.',
        "unknown_player",
    )
