"""The hub's sentences about rounds, worded as what was sensed and so that a child can read them."""

from collections.abc import Sequence

from spoonhub.data import entries
from spoonhub.data.phrases import counted, listed
from spoonhub.data.scrambles import Finding, Lift, Scramble
from spoonhub.referee.outcomes import Status
from spoonhub.rules.game import Game, SheetLine
from spoonhub.table import tape
from spoonhub.table.sheet import after_long_lead, sneak_ms


def duration(ms: float) -> str:
    return f"{ms / 1000:.1f} s" if ms >= 999.5 else f"{ms:.0f} ms"


def _spoons(scramble: Scramble, *pads: str) -> str:
    """To begin a sentence."""
    named = tape.spoons(scramble, pads)
    return named[0].upper() + named[1:]


def headline(game: Game, scramble: Scramble) -> str:
    if not scramble.lifts and scramble.uncertain:
        return "The hub cannot tell whether a spoon was taken."
    if not scramble.lifts and scramble.premature:
        return "Every spoon is back in place."
    if not scramble.lifts:
        return "No sensed spoon was taken." if scramble.partial else "No spoon was taken."
    hand = "straight" if game.rules.fun_runs else "four"
    return f"{_who_was_first(scramble)}{_who_has_it(scramble)} Show your {hand}!"


def _who_has_it(scramble: Scramble) -> str:
    """Only a coloured spoon can be told from the others once it is in a hand."""
    if scramble.uncertain or not tape.of_scramble(scramble).keys() >= set(scramble.first):
        return ""
    return " Who has it?" if len(scramble.first) == 1 else " Who has them?"


def _who_was_first(scramble: Scramble) -> str:
    first = "was first of the sensed spoons" if scramble.partial else "went first"
    if late := after_long_lead(scramble):
        return _both_readings(scramble, late, first)
    if len(scramble.first) > 1:
        tied = tape.spoons(scramble, sorted(scramble.first), "or")
        sensed = f"Too close to call: {tied} {first}."
    elif (lead_ms := sneak_ms(scramble)) and not (scramble.uncertain or _who_has_it(scramble)):
        sensed = f"Spoon {scramble.first[0]} {first}, by {duration(lead_ms)}."
    else:
        sensed = f"{_spoons(scramble, *scramble.first)} {first}."
    if scramble.interrupted:
        return f"{sensed} But the number of spoons changed, so another may have gone before it."
    if scramble.uncertain:
        return f"{sensed} Some signals went missing, so the timing is uncertain."
    return sensed


def _both_readings(scramble: Scramble, late: Sequence[Lift], first: str) -> str:
    early = scramble.lifts[: -len(late)]
    lead = f"{(late[0].at_ms - early[-1].at_ms) / 1000:.0f} s"
    soonest_ms = min(lift.at_ms + lift.error_ms for lift in late)
    next_ones = [lift.pad for lift in late if lift.at_ms - lift.error_ms <= soonest_ms]
    return (
        f"{_spoons(scramble, *(lift.pad for lift in early))} left {lead} before the rest: a long "
        f"sneak? If just knocked off, {tape.spoons(scramble, sorted(next_ones), 'or')} {first}."
    )


def questions(scramble: Scramble) -> list[str]:
    """The findings that are worth asking about."""
    return [evidence(scramble, finding) for finding in scramble.premature if not finding.doubtful]


def evidence(scramble: Scramble, finding: Finding) -> str:
    spoon = _spoons(scramble, finding.pad)
    if finding.kind == "too_soon":
        return f"{spoon} left only {duration(finding.at_ms)} after Go."
    if finding.kind == "undeclared":
        return f"{spoon} left before anyone pressed."
    sensed = f"{spoon} was lifted and put back{_when(scramble, finding)}."
    if scramble.ended == "foul":
        return sensed
    return f"{sensed} {'Probably tidying.' if finding.doubtful else 'A grab, or just tidying?'}"


def _when(scramble: Scramble, finding: Finding) -> str:
    put_backs = {each.at_ms for each in scramble.premature if each.kind == "put_back"}
    followed = any(lift.at_ms not in put_backs for lift in scramble.lifts)
    if finding.before_ms is None or (scramble.ended == "foul" and not followed):
        return ""
    seconds = round(finding.before_ms / 1000)
    how_long = f"{seconds} s" if seconds else "just"
    return f" {how_long} before the {'scramble' if followed else 'stop'}"


def story(game: Game, line: SheetLine) -> str:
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
        case entries.RefereeChosen():
            return "the new referee"
        case entries.WrappedUp():
            return "wrapping up"
        case entries.Finished():
            return "finishing early"


def who_won(game: Game) -> str:
    if not (winners := [player.name for player in game.winners]):
        return "No round was played, so nobody wins."
    return f"{listed(winners)} {'wins' if len(winners) == 1 else 'share the win'}!"


def prompt(game: Game | None, status: Status) -> str:
    """What the table should do next."""
    if game is None:
        return "Start a game."
    if game.over:
        return who_won(game)
    dealer, covered = game.name(game.dealer), status.sight.covered
    pieces = counted(game.spoons, "spoon")
    if game.sporks:
        pieces += f" and {counted(game.sporks, 'spork')}"
    only = f", with only {pieces}" if len(covered or ()) > game.pieces else ""
    if status.phase == "live":
        return f"{dealer} deals. Play{only}!"
    if status.phase == "ready":
        return f"{dealer}: deal{only}, then press Go."
    if not status.working:
        return f"{dealer} deals. Play with {pieces}, then score the round."
    return _laying(game, status, pieces)


def _laying(game: Game, status: Status, pieces: str) -> str:
    """While a round may be in play the count is an old one, so the words must fit any."""
    covered, wanted = status.sight.covered, min(game.pieces, len(status.working))
    if covered is None or len(covered) == wanted:
        return "Hands off! Let the spoons lie still."
    if (extra := len(covered) - wanted) > 0:
        spoons = "one spoon" if extra == 1 else f"{extra} spoons"
        why = "" if game.sporks else ", or nobody would lose"
        return f"Take {spoons} away{why}: this round needs {pieces}."
    where = ", one on every pad" if game.pieces > wanted else " on the pads"
    if status.in_play:
        return f"Lay {pieces}{where}. If they are all down, play on."
    return f"Lay {pieces}{where}: {-extra} to go." if covered else f"Lay {pieces}{where}."
