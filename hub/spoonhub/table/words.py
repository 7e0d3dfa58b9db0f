"""The hub's sentences about rounds, worded as what was sensed and so that a child can read them."""

from spoonhub.data import entries
from spoonhub.data.phrases import counted, listed
from spoonhub.data.scrambles import Finding, Scramble
from spoonhub.referee.outcomes import Status
from spoonhub.rules.game import Game, Round
from spoonhub.table.sheet import sneak_ms


def duration(ms: float) -> str:
    return f"{ms / 1000:.1f} s" if ms >= 999.5 else f"{ms:.0f} ms"


def headline(game: Game, scramble: Scramble) -> str:
    if not scramble.lifts and scramble.uncertain:
        return "The hub cannot tell whether a spoon was taken."
    if not scramble.lifts:
        return "No sensed spoon was taken." if scramble.partial else "No spoon was taken."
    first = "was first of the sensed spoons" if scramble.partial else "went first"
    if len(scramble.first) > 1:
        sensed = f"Too close to call: spoon {listed(sorted(scramble.first), 'or')} {first}."
    elif (lead_ms := sneak_ms(scramble)) and not scramble.uncertain:
        sensed = f"Spoon {scramble.first[0]} {first}, by {duration(lead_ms)}."
    else:
        sensed = f"Spoon {scramble.first[0]} {first}."
    doubt = " Some signals went missing, so the timing is uncertain." * scramble.uncertain
    return f"{sensed}{doubt} Show your {'straight' if game.rules.fun_runs else 'four'}!"


def evidence(game: Game, finding: Finding) -> str:
    if finding.kind == "too_soon":
        return f"Spoon {finding.pad} left only {duration(finding.at_ms)} after Go."
    if finding.kind == "undeclared":
        return f"Spoon {finding.pad} left before anyone pressed."
    question = " A grab, or just tidying?" * (game.rules.referee == "relaxed")
    return f"Spoon {finding.pad} was lifted and put back.{question}"


def story(game: Game, line: Round) -> str:
    """What a round did to the standings."""
    ruling = line.applied
    if ruling is None:
        return "This round no longer counts."
    if ruling.void:
        return "Void round: deal again."
    told = [] if ruling.premature is None else [f"{game.name(ruling.premature)} grabbed too early."]
    return " ".join(told + game.mode.story(game, line, ruling))


def change(game: Game, entry: entries.Change) -> str:
    """What undo would take back."""
    match entry:
        case entries.Ruled():
            return f"round {game.history[-1].number}"
        case entries.Corrected():
            return "the correction"
        case entries.Joined():
            return f"{entry.name} joining"
        case entries.Left():
            return f"{game.name(entry.player)} leaving"
        case entries.Renamed():
            return "the new name"
        case entries.Seated():
            return "the new seats"
        case entries.DealerChosen():
            return "the choice of dealer"
        case entries.WrappedUp():
            return "wrapping up"
        case entries.Finished():
            return "finishing early"


def who_won(game: Game) -> str:
    winners = [player.name for player in game.winners]
    return f"{listed(winners)} {'wins' if len(winners) == 1 else 'share the win'}!"


def prompt(game: Game | None, status: Status) -> str:
    """What the table should do next."""
    if game is None:
        return "Start a game."
    if game.over:
        return who_won(game)
    dealer = game.name(game.dealer)
    if status.phase == "live":
        return f"{dealer} deals. Play!"
    if status.phase == "ready":
        return f"{dealer}: deal, then press Go."
    pieces = counted(game.spoons, "spoon")
    if game.sporks:
        pieces += f" and {counted(game.sporks, 'spork')}"
    if not status.working:
        return f"{dealer} deals. Play with {pieces}, then score the round."
    needed, down = game.pieces, len(status.covered)
    if down > needed:
        extra = "one spoon" if down == needed + 1 else f"{down - needed} spoons"
        why = "" if game.sporks else ", or nobody would lose"
        return f"Take {extra} away{why}: this round needs {pieces}."
    if down == min(needed, status.working):
        return "Hands off! Let the spoons lie still."
    where = ", one on every pad" if needed > status.working else " on the pads"
    so_far = f": {min(needed, status.working) - down} to go" if down else ""
    return f"Lay {pieces}{where}{so_far}."
