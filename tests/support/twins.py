"""Two encounters that differ only in what the table must not know, played alike with every contest's result fixed."""

from contextlib import suppress
from random import Random

from domain.dice.pools import split_key
from domain.errors import Problem
from tests.support.casts import UNFINDABLE
from tests.support.random_play import any_command, character_action, opening_commands, options_for, random_steps
from tests.support.table import Table

# The second twin's foes. Defense and soak add up alike, so that most damage pools, which may hint, are the same.
OTHER_TRAITS = {
    "exalted3": [
        {"stealth_pool": 1, "awareness_pool": 19, "join_battle_pool": 12, "defense": 6, "soak": 2, "resolve": 7}
        | {"health": [0, 0, 0, 1, 1, 1], "attacks": [{"name": "Maul", "withering": 3, "decisive": 2, "damage": 17}]},
        {"defense": 3, "soak": 5, "hardness": 30, "on_guard": True, "mindless": True, "guile": 9},
        {},
    ],
    "selnalora": [{"earth": "9d12+7", "air": "5d4", "water": "1d6", "speed": 1}, {}],
}
HERO = 15  # Exalted's foes roll well above or well below this, by amounts that differ between the twins.
TRAP = [{"label": "Tripwire", "purpose": "stealth", "amount": -3}]


def results_of(event):
    """What the contests came to, and the pools of damage that the party rolled."""
    outcome = {name: event["outcome"].get(name) for name in ("success", "unexpected", "damage", "budget", "found")}
    rolled = [(each["key"], each["pool"], each["modifiers"]) for each in event["rolls"] if ".damage" in each["key"]]
    return outcome, [key if not key.startswith(("kira", "bram")) else (key, *rest) for key, *rest in rolled]


class Twins:
    def __init__(self, ruleset, seed):
        self.ruleset, self.rng = ruleset, Random(seed)
        options = options_for(ruleset, self.rng)
        self.plain, self.haunted = self.tables = [Table(ruleset, seed=bytes([n]), **options) for n in range(2)]
        self.shared = []  # Each twin's version of the shared actions that stand.
        for command in opening_commands(ruleset, secrets=False):
            self.both(command)
        self._try_things_in_the_draft()
        for table in self.tables:
            table.publish()
        self.shared.clear()

    def _try_things_in_the_draft(self):
        table, first = self.haunted, self.haunted.encounter.version + 1
        table.play("note", text="A rehearsal")
        for _ in random_steps(table, self.rng, 15, rewinds=0):
            pass
        table.undo(first)
        table.add("Zzyx", place="gate", **UNFINDABLE[self.ruleset])
        table.set("zzyx", secret=True)
        table.add("Yeti", place="attic", **UNFINDABLE[self.ruleset])
        for place in ("attic", "crypt", "hall", "gate"):
            table.play("set_conditions", place=place, conditions=TRAP if place in ("attic", "crypt") else [])
            table.play("move", "kira", to=place)

    def step(self):
        chance = self.rng.random()
        if chance < 0.04 and self.shared:
            for table, version in zip(self.tables, self.shared.pop(), strict=True):
                table.undo(version)
        elif chance < 0.3:
            self._behind_the_screen()
        else:
            state = self.plain.state
            command = any_command(state, self.rng, secrets=False)
            if command["type"] == "join_battle":
                # By default a secret foe counts as an enemy here, which is the storyteller's choice to make.
                command["actors"] = [id for id, c in state["characters"].items() if c["initiative"] is None] or ["kira"]
            self.both(command)

    def both(self, command):
        """Nothing is played if one of them refuses it, or if a foe's trait decides the contest."""
        lengths, events = [len(table.records) for table in self.tables], []
        with suppress(Problem):
            events = [table.send(own) for table, own in zip(self.tables, self._for_each(command), strict=True)]
        if events and results_of(events[0]) == results_of(events[1]):
            self.shared.append([event["version"] for event in events])
            return
        for table, length in zip(self.tables, lengths, strict=True):
            del table.records[length:], table.versions[length:]

    def _for_each(self, command):
        commands = [command | {"rolls": {}}, command | {"rolls": {}}]
        if command["type"] == "add_character" and command["side"] != "party":
            commands[1]["traits"] = self.rng.choice(OTHER_TRAITS[self.ruleset])
        if "stealth" in command.get("set", {}):
            purpose = "stealth" if self.ruleset == "exalted3" else "earth"
            for own, stealth in zip(commands, self._totals(command["actor"], purpose), strict=True):
                own["set"] = {"stealth": stealth}
        # A preview goes as far as the first roll that is not entered.
        while keys := [
            r["key"] for r in self.plain.preview_of(commands[0])["rolls"] if r["key"] not in commands[0]["rolls"]
        ]:
            for key in keys:
                for own, total in zip(commands, self._totals(*split_key(key)), strict=True):
                    own["rolls"][key] = {"total": total}
        return commands

    def _totals(self, roller, purpose):
        rng, hero = self.rng, roller.startswith(("kira", "bram"))
        if purpose in ("stealth", "awareness"):
            level = rng.choice([0, 10, 20] if purpose == "stealth" else [0, 0, 0, 10, 20])
            return (HERO, HERO) if hero else (level + 1, level + 3)
        if purpose == "attack":
            return rng.choice([(0, 0), (40, 40 if hero else 45)])
        if purpose == "earth":
            return [rng.randint(0, 40)] * 2 if hero else rng.choice([(0, 0), (500, 900), (500, 900)])
        return [rng.choice([0, 9, 9, 2_000]) if purpose == "air" else rng.randint(1, 6)] * 2

    def _behind_the_screen(self):
        table, rng, length = self.haunted, self.rng, len(self.haunted.records)
        who = rng.choice(["zzyx", "yeti"])
        foe = rng.choice([id for id, c in table.state["characters"].items() if c["side"] != "party"])
        command = (rng.random() < 0.6 and character_action(table.state, rng, [who])) or rng.choice(
            [
                {"type": "note", "text": "Soon.", "secret": True},
                {"type": "set_conditions", "place": "crypt", "conditions": rng.choice([TRAP, []])},
                {"type": "set_conditions", "actor": foe, "conditions": []},
                {"type": "adjust", "actor": foe, "set": {"guile" if self.ruleset == "exalted3" else "speed": 8}},
                {"type": "join_battle", "actors": ["zzyx"]},
            ]
        )
        if who == "yeti" and "to" in command:
            command["to"] = rng.choice(["attic", "loft"])
        with suppress(Problem):
            event = table.send(command)
            if not table["zzyx"]["secret"]:  # He has shown himself, as he may.
                del table.records[length:], table.versions[length:]
            elif rng.random() < 0.2:
                table.undo() if rng.random() < 0.5 else table.amend(event["version"], None)
