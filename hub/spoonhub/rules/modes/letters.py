"""Family Spoons: the player with no spoon takes a letter, and spelling the word puts them out."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from spoonhub.data.entries import Rules, Ruling
from spoonhub.rules import names
from spoonhub.rules.game import Game, Player, SheetLine, Who
from spoonhub.rules.mode import HouseRule, Mode, Needs, Preset

EXTRA_LIVES = HouseRule(
    "extra_lives", dict[str, Annotated[int, Meta(ge=0, le=99)]], {}, "Extra lives", "0"
)


class Letters(Mode):
    """SPOON, PIG or any other word."""

    id = "letters"
    wordless_title = "Spoons"
    players = range(2, 21)
    needs = Needs(
        ("spoonless", "premature", "four"), ("letters", "out"), knockout=True, swaps=False
    )
    house_rules: tuple[HouseRule, ...] = (
        HouseRule("word", str, "SPOON", "The word to spell"),
        HouseRule("sudden_death", bool, False, "Sudden death once one player is out"),
        EXTRA_LIVES,
        HouseRule("first_out_ends", bool, False, "The first player out ends the game"),
    )
    presets: tuple[Preset, ...] = (
        Preset("spoon", "SPOON", "Five letters and you are out."),
        Preset("pig", "PIG", "Three letters, for a shorter game.", {"word": "PIG"}),
        Preset(
            "sudden_death",
            "Sudden death",
            "SPOON until one player is out, then each loser is out at once.",
            {"sudden_death": True},
            variant=True,
        ),
        Preset(
            "first_out",
            "First out ends it",
            "Nobody sits out: fewest letters wins.",
            {"first_out_ends": True},
            variant=True,
        ),
    )

    def title(self, rules: Mapping[str, Any]) -> str:
        return str(rules.get("word") or self.wordless_title)

    def word(self, rules: Rules) -> list[str]:
        return list(names.spell(rules.word))

    def spoons(self, game: Game) -> int:
        return len(game.still_in) - 1

    def sudden_death(self, game: Game) -> bool:
        return game.wrapped_up or (game.rules.sudden_death and game.someone_out)

    def at_risk(self, game: Game, player: Player) -> bool:
        return not (player.out or player.lives or game.over) and _on_last_letter(game, player)

    def misfit(self, roles: set[str]) -> str | None:
        if roles & {"trophy", "sporks"}:
            return "Only Regal has a trophy and sporks; name who was spoonless or premature."
        if not roles - {"four"}:
            return "The ruling charges nobody; name who had no spoon or grabbed early, or void it."
        return None

    def fair_ruling(self, four: Who | None, losers: Sequence[Who]) -> dict[str, Any]:
        return {"spoonless": losers[0], "four": four}

    def applicable(self, game: Game, ruling: Ruling) -> Ruling | None:
        still_in = {player.id for player in game.still_in}
        spoonless, premature, four = (
            who if who in still_in else None
            for who in (ruling.spoonless, ruling.premature, ruling.four)
        )
        if spoonless is None and premature is None:
            return None
        return Ruling(spoonless, premature, four)

    def score(self, game: Game, ruling: Ruling) -> Game:
        def charged(*who: int | None) -> tuple[Player, ...]:
            return tuple(_penalised(game, p) if p.id in who else p for p in game.players)

        players = charged(ruling.spoonless, ruling.premature)
        if all(player.out for player in players):
            players = charged(ruling.premature)
        after = replace(game, players=players).next_round()
        eliminated = len(after.still_in) < len(game.still_in)
        return replace(
            after,
            someone_out=game.someone_out or eliminated,
            over=len(after.still_in) == 1 or (eliminated and game.rules.first_out_ends),
        )

    def story(self, game: Game, line: SheetLine, ruling: Ruling) -> list[str]:
        told = []
        for before, after in zip(line.before, line.after, strict=True):
            name = game.name(after.id)
            if after.out and not before.out:
                told.append(f"{name} is out.")
            elif after.lives < before.lives:
                told.append(f"{name} spends an extra life.")
            elif after.letters > before.letters:
                told.append(f"{name} has {'-'.join(game.word[: after.letters])}.")
        return told

    def length(self, game: Game) -> tuple[int, int]:
        word = len(game.word) or 1
        lives = sorted(player.lives for player in game.players)
        others = len(lives) - 1
        # At the longest, everyone is one penalty from out before anyone goes.
        brink = len(lives) * (word - 1) + sum(lives)
        if game.rules.first_out_ends:
            return word + lives[0], brink + 1
        if game.rules.sudden_death:
            return word - 1 + others + sum(lives[:-1]), brink + others
        return word * others + sum(lives[:-1]), brink + others


def _on_last_letter(game: Game, player: Player) -> bool:
    return game.sudden_death or player.letters + 1 >= len(game.word)


def _penalised(game: Game, player: Player) -> Player:
    if not _on_last_letter(game, player):
        return replace(player, letters=player.letters + 1)
    if player.lives:
        return replace(player, lives=player.lives - 1)
    letters = player.letters if game.sudden_death else player.letters + 1
    return replace(player, letters=letters, out_in=game.round)
