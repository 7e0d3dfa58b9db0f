"""Takes a table from laying the spoons to a scramble, by the stamps on its edges."""

from collections import deque
from collections.abc import Callable, Collection, Iterable
from functools import partial

from msgspec.structs import replace

from spoonhub.data.errors import Conflict
from spoonhub.data.layout import GO, Layout
from spoonhub.data.scrambles import Ending, Opening, PutBack, Setup
from spoonhub.data.signals import MS, SECOND, Edge, Lost, Report, Snapshot
from spoonhub.referee.aftermath import Aftermath
from spoonhub.referee.channels import Channels
from spoonhub.referee.claims import Claims
from spoonhub.referee.closeness import Moment
from spoonhub.referee.outcomes import Away, Claimed, Ended, Outcome, SpoonsBack, Status
from spoonhub.referee.round import Round
from spoonhub.referee.stage import Stage
from spoonhub.referee.timeline import Timeline
from spoonhub.referee.times import DEALING_NS, IN_PLAY_NS, LONG_LEAD_NS
from spoonhub.referee.wandering import Wandering

WHOLE_ROUND_NS = 24 * 3600 * SECOND
Due = tuple[int | None, Callable[[int], None]]  # when, if ever, and what is then done


class Referee:
    """Reports from the sensors go in; scrambles, claims and a status that is safe to show come out.

    A `Round` exists whenever one may be in play, and knows every lift. The `Stage` is what the
    room is shown, and while there is a round no lift reaches it.
    """

    def __init__(self, layout: Layout, now_ns: int) -> None:
        self._settle_ns = layout.timing.settle_ms * MS
        self._timeline = Timeline()
        self._channels = Channels(layout)
        self._stage = Stage(self._channels, now_ns)
        self._wandering = Wandering()
        self._now_ns = now_ns  # how far the reports have been handled
        self._laid_ns: int | None = None  # when this round's spoons were laid, if that was seen
        self._live_ns = now_ns  # when the phase last became live
        self._setup: Setup | None = None
        self._round: Round | None = None
        self._aftermath: Aftermath | None = None
        self._claims: Claims | None = None
        self._shown_until_ns: int | None = None  # a lift from before then was not in play
        self._played_out = False  # the table says that everyone grabbed in the last round
        self._lifted = False  # some spoon has left its pad since the last ruling
        self._recounted = False  # so a table that is found full may still be a spoon short
        self._outcomes: deque[Outcome] = deque()

    # What the table tells it.

    def new_game(self, setup: Setup | None, now_ns: int, recounted: bool = False) -> None:
        """Follow another game, and drop any round. One in play may have been `recounted` down."""
        self._setup, self._stage.pieces = setup, setup.pieces if setup else 0
        self._lifted, self._recounted = False, recounted
        self._reset(now_ns)

    def set_up(self, setup: Setup | None, now_ns: int) -> None:
        """Follow a change in the game. A round in play goes on, unless the game is over."""
        before = self._setup
        if not before or not setup:
            self.new_game(setup, now_ns)
            self._assume_play(now_ns)  # a game that was ended by mistake may never have paused
            return
        self._setup, self._stage.pieces = setup, setup.pieces
        if self._claims and (before != setup or self._claims.pressed):
            self._claims = None  # a button may be someone else's now
        if self._round:
            self._round.fouls.add_seats(setup.seats)
        if (before.pieces, before.referee) != (setup.pieces, setup.referee):
            self._stage.begin_again(now_ns)
            self._stage.follow_sensors(now_ns)
            if self._round:
                self._carry_over(self._round, before.pieces != setup.pieces, now_ns)

    def _carry_over(self, was: Round, recount: bool, now_ns: int) -> None:
        """The referee has changed in mid-round, or with `recount` the number of spoons."""
        reading = was.reading
        if reading.played_out:
            self._end("emptied", now_ns)
        elif recount or not reading.lifts:
            unseen = reading.partial and self._stage.sight.covered is None
            gone = unseen or len(reading.covered) < len(was.laid)
            self._recounted |= recount and gone
            doubt_ns = now_ns + WHOLE_ROUND_NS if gone else reading.doubt_until_ns
            self._open(Opening(now_ns, False, tuple(was.fouls.put_backs), doubt_ns))

    def _reset(self, now_ns: int) -> None:
        self._round = self._aftermath = self._claims = None
        self._stage.begin_again(now_ns)
        self._stage.look(now_ns)

    def switch_off(self, channels: Collection[str], now_ns: int) -> None:
        """Leave out just these pads and buttons, from now on."""
        shown, newly = self._stage.sight.covered, set(channels) - self._channels.off
        self._channels.switch_off(channels)
        if self._round:
            for channel in sorted(newly):
                self._round.switch_off(self._channels.wires[channel], self._now_ns)
        self._review(now_ns)
        if self._round and shown and self._stage.saw_only_stuck_pads():
            self._reset(now_ns)

    def go(self, now_ns: int) -> None:
        if self._stage.phase == "live":
            raise Conflict("The round is live already; play on, or stop it.", "already_live")
        if not self._stage.may_go:
            raise Conflict("The spoons are not in place; lay one on each pad first.", "not_ready")
        self._go_live(now_ns)

    def replay(self, opening: Opening) -> None:
        """Begin a recorded round as it began then."""
        assert self._setup
        self._round = Round(self._setup, self._channels, opening)
        self._stage = Stage(self._channels, self._now_ns)  # an empty one, that nothing can move
        self._stage.phase = "live"

    def peek(self, now_ns: int, why: Ending = "scorekeeper") -> Ended | None:
        """What stopping the round would show. Changes nothing, in case it cannot be saved."""
        at_ns, moved = min(now_ns, self._now_ns), self._wandering.moved
        return self._round.ended(why, at_ns, moved) if self._round else None

    def stop(self, now_ns: int) -> None:
        """End the round, whose evidence `peek` gave."""
        if ended := self._round:
            self._stage.unmoved = ended.unmoved(self._lifted)
            self._played_out = self._recounted = False
            self._reset(now_ns)
            self._aftermath = Aftermath(ended, self._laid_ns, self._settle_ns)
            self._look(now_ns)

    def scored(self, played_out: bool) -> None:
        """The newest round has its ruling. It was `played_out` if someone lost it by grabbing."""
        self._aftermath, self._played_out, self._lifted = None, played_out, False

    def listen_for(self, scramble: int | None) -> None:
        """Let the seat buttons score this scramble, as long as no other round may be in play."""
        if scramble is None or self._round or not (self._setup and self._setup.seats):
            self._claims = None
        elif not self._claims or self._claims.scramble != scramble:
            self._claims = Claims(scramble, self._setup.losers, self._channels, self._now_ns)

    def feed(self, reports: Iterable[Report]) -> None:
        for report in reports:
            self._timeline.put(report)

    # What it tells the table.

    @property
    def away(self) -> Away | None:
        return self._aftermath.away(self._now_ns) if self._aftermath else None

    def status(self) -> Status:
        stage, sight = self._stage, self._stage.sight
        return Status(
            stage.phase,
            self._round is not None,
            stage.working,
            self._channels.off,
            sight,
            sight.unmoved if self._played_out else (),
            stage.miscount(self._now_ns),
            self.away,
            self._claims.pressed if self._claims and self._claims.listening else None,
        )

    def due_ns(self) -> int | None:
        """When `advance` next has something to do, if all sources have got that far."""
        return self._next_step()[0]

    def advance(self, now_ns: int) -> Outcome | None:
        """Handle, in time order, every report up to the time that all sensors have reached.

        It pauses at each outcome, so call it until it returns None.
        """
        horizon_ns = self._timeline.horizon(now_ns)
        while not self._outcomes:
            at_ns, act = self._next_step()
            if at_ns is None or at_ns > horizon_ns:
                self._now_ns = max(self._now_ns, horizon_ns)
                return None
            self._now_ns = max(self._now_ns, at_ns)
            act(at_ns)
        return self._outcomes.popleft()

    def _next_step(self) -> Due:
        # At equal times a deadline comes before a report: "shorter than" leaves out "equal".
        steps: tuple[Due, ...] = (
            (self._channels.due_ns(), self._on_debounced),
            self._stillness(),
            (self._round.foul_ns() if self._round else None, partial(self._end, "foul")),
            (self._claims.due_ns() if self._claims else None, self._on_claims_due),
            (self._timeline.next_ns(), self._on_report),
        )
        return min(steps, key=lambda step: (step[0] is None, step[0] or 0))

    # Starting a round.

    def _stillness(self) -> Due:
        """What follows if the spoons go on lying still, and when."""
        stage, surplus = self._stage, self._stage.surplus
        lain = partial(stage.lain_ns, watching=self._round is None)
        if surplus is None or stage.phase == "live":
            return None, self._on_settled
        if stage.phase == "setting" and surplus == 0:
            return lain(self._settle_ns), self._on_settled
        if stage.phase == "setting" and surplus > 0 and self._round:
            # Nobody took the spare spoon away, so the next lift may be a sneak.
            return lain(IN_PLAY_NS), self._on_settled
        if not self._round and surplus <= len(stage.sight.unmoved):
            # Go may be forgotten, a spoon off its pad, or a pad that never moved stuck.
            return lain(IN_PLAY_NS), self._on_unasked_play
        return None, self._on_settled

    def _on_unasked_play(self, at_ns: int) -> None:
        self._open(Opening(at_ns, go=False))

    def _on_settled(self, at_ns: int) -> None:
        assert self._setup
        if self._setup.referee == "relaxed":
            self._go_live(at_ns)
            return
        self._stage.phase = "ready"
        mixed = self._aftermath and self._aftermath.restored and self._aftermath.bare_ns is not None
        put_backs = self._close_aftermath()
        if mixed:
            self._open(Opening(at_ns, False, put_backs))  # the round that it broke into goes on

    def _go_live(self, at_ns: int) -> None:
        self._stage.phase, self._live_ns = "live", at_ns
        if self._round:
            self._start_properly(self._round)
        else:
            self._open(Opening(at_ns))
            self._shown_until_ns = at_ns

    def _start_properly(self, was: Round) -> None:
        """Time the round from going live, unless that would forget a spoon that has gone."""
        assert self._setup
        if was.reading.lifts or was.reading.played:
            return
        put_backs = tuple(was.fouls.put_backs) if self._setup.referee == "relaxed" else ()
        # A spare spoon that was taken away before anyone could hold four was no sneak.
        dealt = self._laid_ns is None or self._live_ns - self._laid_ns > DEALING_NS
        doubt_ns = was.reading.doubt_until_ns if dealt or was.opening.doubt_until_ns else None
        self._open(Opening(self._live_ns, True, put_backs, doubt_ns))

    def _open(self, opening: Opening) -> None:
        """From now on a round may be in play, and every lift and press is kept quiet."""
        assert self._setup
        self._score_claims()
        if (put_backs := self._close_aftermath()) and self._setup.referee == "relaxed":
            opening = replace(opening, put_backs=put_backs)
        if not self._round:
            self._laid_ns = self._stage.still_ns
        self._shown_until_ns = None
        self._round = Round(self._setup, self._channels, opening)

    def _close_aftermath(self) -> tuple[PutBack, ...]:
        """Decide on the last scramble. If it was no round, say so, and return what was put back."""
        aftermath = self._aftermath
        if not aftermath or aftermath.undecided:
            return ()
        self._aftermath = None
        if not aftermath.restored:
            return ()
        self._score_claims()  # a loser who has owned up knows better
        self._outcomes.append(SpoonsBack())
        return aftermath.put_backs(self._channels.covered())

    # Following the sensors.

    def _on_report(self, at_ns: int) -> None:
        report = self._timeline.pop()
        if not isinstance(report, Snapshot):
            self._take(report, at_ns)
            return
        known = len(self._channels.known_pads())
        for each in self._channels.snapshot(report):
            self._take(each, at_ns)
        if len(self._channels.known_pads()) > known:
            if not self._played_out:
                self._stage.unmoved.update(self._channels.covered())
            self._assume_play(at_ns)
        self._review(at_ns)

    def _assume_play(self, at_ns: int) -> None:
        """Pads have come into view, as after a restart, and people may be playing on them."""
        stage, was = self._stage, self._round
        watched = was and (stage.sight.covered is not None or was.reading.lifts)
        if not self._setup or watched:
            return
        any_spoon = any(pad.level for pad in self._channels.known_pads())
        if any_spoon or len(self._channels.working()) < self._setup.pieces:
            stage.look_away(at_ns)
            doubt_ns = at_ns + WHOLE_ROUND_NS if self._recounted else None
            self._open(Opening(at_ns, go=False, doubt_until_ns=doubt_ns))
            self._laid_ns = None
        else:
            self._reset(at_ns)  # every spoon would be on a pad, and none is

    def _take(self, report: Report, at_ns: int) -> None:
        if self._round:
            self._round.hear(report, at_ns)
        if isinstance(report, Lost):
            self._channels.forget(report.source)
        if not isinstance(report, Edge):
            self._review(self._now_ns)
        elif debouncer := self._channels.known.get(report.channel):
            chattered = debouncer.chattering
            self._channels.edge(report)
            if debouncer.chattering != chattered:
                self._review(report.at_ns)

    def _on_debounced(self, at_ns: int) -> None:
        wire, change = self._channels.expire()
        if change and wire.channel not in self._channels.off:
            if self._round:
                self._round.change(wire, change)
            if wire.kind == "button":
                self._on_press(change)
            else:
                self._on_spoon_moved(change, self._channels.known[wire.channel].level)
        self._review(change.at_ns if change else at_ns)

    def _on_spoon_moved(self, change: Moment, put: bool) -> None:
        stage, covered = self._stage, self._channels.covered()
        stage.unmoved.discard(change.name)
        self._wandering.see(covered, stage.pieces)
        follow = self._on_put if put else self._on_lift
        follow(change.at_ns, len(covered))

    def _on_put(self, at_ns: int, down: int) -> None:
        """A spoon that the room was asked to add may be shown. `down` lie on the pads now."""
        if (was := self._round) is None:
            return
        held_at_go = self._stage.phase == "live" and was.opening.live_ns < self._live_ns
        if self._stage.gains_a_spoon(down, len(was.laid)):
            self._look(at_ns)
            if not was.reading.played:
                self._laid_ns = at_ns
        elif held_at_go and not was.fouls.declarations():
            self._start_properly(was)

    def _on_lift(self, at_ns: int, down: int) -> None:
        """Only a spoon that the room was asked to take away may be shown. `down` are left."""
        self._lifted = True
        spare = self._stage.loses_a_spare(down)
        if spare and not self._round and at_ns - self._stage.still_ns > DEALING_NS:
            # The cards may be out by now, and a stuck pad may be what made one too many.
            self._open(Opening(at_ns, go=False, doubt_until_ns=at_ns + LONG_LEAD_NS))
        if self._round and at_ns < (self._shown_until_ns or at_ns):
            self._reset(at_ns)  # nothing before Go counts, but the table was a spoon short
        elif spare:
            self._look(at_ns)

    def _look(self, at_ns: int) -> None:
        """Show the pads as they are."""
        self._stage.look(at_ns)
        if self._aftermath:
            self._aftermath.count(self._stage.surplus, at_ns)

    def _review(self, at_ns: int) -> None:
        """Something changed at that time: see whether the phase must follow."""
        if self._claims:
            self._claims.drop_faulty(at_ns)
        if not self._round:
            self._look(at_ns)
            return
        self._round.review_channels(self._now_ns)
        self._stage.follow_sensors(at_ns)
        if ending := self._round.ending():
            self._end(ending, at_ns)

    def _end(self, why: Ending, at_ns: int) -> None:
        assert self._round
        self._outcomes.append(self._round.ended(why, self._now_ns, self._wandering.moved))
        self.stop(at_ns)

    # The buttons.

    def _on_press(self, press: Moment) -> None:
        if press.name == GO:
            if self._stage.phase != "live" and self._stage.may_go:
                self._go_live(press.at_ns)
        elif self._claims and self._setup and press.name in self._setup.seats:
            self._claims.press(press.name, press.at_ns)

    def _on_claims_due(self, _at_ns: int) -> None:
        assert self._claims
        if self._claims.complete:
            self._score_claims()
        else:
            self._claims.listen()

    def _score_claims(self) -> None:
        if self._claims and self._claims.complete:
            self._outcomes.append(Claimed(self._claims.scramble, self._claims.pressed))
        self._claims = None
