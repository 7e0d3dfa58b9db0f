"""A second model of families, written apart from the bots' and harder on the referee.

They fiddle in any order, also after a round, score it late, and the hub gets interrupted.
"""

import random
from collections import Counter

from spoonhub.sim import SimTable
from tests.sim.tables import NAMES, on_two_boards

NEVER = ("sneak shown", "wrong first", "missed", "asked again", "pad accused", "referee failed")


class Family:
    """Plays on one table by hand, and tells what the hub got wrong in each round."""

    def __init__(self, rng, table, pads):
        self.rng, self.table, self.pads = rng, table, pads
        self.down = []
        self.published = []
        self.did = []
        table.hub.subscribe(self.published.append)

    def pause(self, least_s, most_s):
        self.table.wait(1000 * self.rng.uniform(least_s, most_s))

    def lift(self, pad=None):
        pad = pad or self.rng.choice(self.down)
        self.down.remove(pad)
        self.table.lift(pad)
        return pad

    def put(self, pad=None):
        pad = pad or self.rng.choice([each for each in self.pads if each not in self.down])
        self.down.append(pad)
        self.table.put(pad)

    def lay(self):
        game = self.table.game
        while len(self.down) < game["spoons"] + game["sporks"]:
            self.put()
            self.pause(0.05, 0.6)

    def straighten(self):
        pad = self.lift()
        self.pause(0.4, 1.2)
        self.put(pad)

    def move(self):
        self.lift()
        self.pause(0.4, 1.5)
        self.put()

    def mix(self):
        """One hand after the other, so that the table may never be bare."""
        for _ in range(len(self.down)):
            self.lift()
            self.pause(0.1, 0.4)
            if self.rng.random() < 0.3:
                self.pause(0.3, 0.4)
                self.put()
                self.pause(0.35, 0.4)
        self.pause(0.4, 1)

    def knock_off(self):
        self.lift()

    def restart(self):
        self.table.restart()
        self.table.hub.subscribe(self.published.append)

    def join_by_mistake(self):
        if self.table.game["mode"] != "regal" or len(self.table.game["players"]) < 12:
            self.table.join("Visitor")
            self.pause(0.5, 4)
            self.table.undo()

    def fiddle(self):
        """While the cards are shuffled and dealt."""
        rng, game = self.rng, self.table.game
        if game["sporks"] and rng.random() < 0.6:
            self.did.append("mix")
            self.mix()
            self.lay()
        habits = [self.straighten, self.straighten, self.move]
        habits += [self.knock_off] if len(self.down) > 2 else []
        for habit in rng.sample(habits, rng.randint(0, 3)):
            self.pause(0.4, 4)
            self.did.append(habit.__name__)
            habit()
        self.pause(31 if "knock_off" in self.did else 13, 50)

    def scramble(self):
        """Returns the first spoon's pad, and whether its going was shown."""
        self.published.clear()
        first = self.lift()
        self.pause(0.35, 8 if self.down else 0.4)
        shown = bool(self.down and self.published)
        if self.down and self.rng.random() < 0.15:
            interrupt = self.rng.choice([self.restart, self.join_by_mistake])
            self.did.append(interrupt.__name__)
            interrupt()
        while self.down:
            self.lift()
            self.pause(0.03, 0.5)
        self.pause(0.4, 1)
        return first, shown

    def score(self):
        """As the page does it: the scramble that is asked about, or else the live round."""
        game, asking = self.table.game, self.table.state["table"]["asking"]
        names = [player["name"] for player in game["players"] if not player["out"]]
        losers = self.rng.sample(names, game["sporks"] or 1)
        ruling = {"sporks": losers} if game["sporks"] else {"spoonless": losers[0]}
        self.table.rule(asking or "live", **ruling)
        return self.table.game["last"]["scramble"]

    def was_all_in_place(self, scramble):
        """Scoring makes a round of anything, even of the next round's spoons being straightened."""
        saved = self.table.hub.sheet.saved.scrambles[scramble["id"]]
        return saved.doubtful and saved.ended == "scorekeeper"

    def play_round(self):
        """The names of all that is true of it."""
        rng, table = self.rng, self.table
        self.did = []
        self.lay()
        game = table.game
        while len(self.down) > game["spoons"] + game["sporks"]:
            self.pause(1, 3)
            self.lift()
        self.fiddle()
        if table.phase == "ready" and rng.random() < 0.7:
            table.go()
            self.pause(3, 20)
        if table.state["table"]["asking"]:
            yield "needless question"
            while asking := table.state["table"]["asking"]:
                table.dismiss(asking)
        first, shown = self.scramble()
        if shown:
            yield "sneak shown"
        if game["spoons"] > 1 and rng.random() < 0.2:
            self.did.append("toss one back")
            self.put()
            self.pause(1, 14)
        if rng.random() < 0.5:
            self.did.append("score late")
            self.pause(10, 20)
            self.lay()
            self.straighten()
            self.pause(0.4, 4)
        scramble = self.score()
        hedged = scramble and (scramble["uncertain"] or scramble["partial"])
        if not scramble or not scramble["lifts"] or self.was_all_in_place(scramble):
            yield (
                "lost to an interruption"
                if {"restart", "join_by_mistake"} & set(self.did)
                else "missed"
            )
        elif first not in scramble["first"] and not hedged:
            yield "wrong first"
        self.pause(0.5, 2)
        state = table.state["table"]
        if state["asking"]:
            yield "asked again"
        codes = {notice["code"] for notice in state["notices"]}
        if "referee_failed" in codes:
            yield "referee failed"
        if any("has not felt its spoon leave" in notice["text"] for notice in state["notices"]):
            yield "pad accused"
        yield "rounds"


def tally(seeds):
    counts = Counter()
    for seed in seeds:
        rng = random.Random(seed)
        mode = rng.choice(["letters", "classic", "regal"])
        names = NAMES[: rng.choice([3 if mode == "regal" else 2, 3, 4, 6, 12])]
        pads = [str(n + 1) for n in range(rng.choice([len(names), 20]))]
        rules = {"letters": {"word": "OX"}, "classic": {}, "regal": {"rounds": 4}}[mode]
        referee = rng.choice(["relaxed", "strict"])
        with SimTable(on_two_boards(len(pads)), seed=seed) as table:
            table.start(*names, mode=mode, referee=referee, **rules)
            family = Family(rng, table, pads)
            for _ in range(5):
                if not table.game["over"]:
                    counts.update(family.play_round())
    return counts
