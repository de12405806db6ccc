"""Two encounters that differ only in what the table must not know, played alike with every contest's result fixed."""

from contextlib import suppress
from random import Random

from domain.dice.pools import split_key
from domain.errors import Problem
from tests.support.casts import UNFINDABLE
from tests.support.pictures import box
from tests.support.random_players.random_play import (
    ROOMS,
    any_command,
    any_cue,
    any_link,
    any_patrol,
    any_thing,
    character_action,
    map_commands,
    opening_commands,
    options_for,
    random_steps,
)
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
OTHER_ESSENCE = {"personal_motes": 90, "peripheral_motes": 5, "permanent_willpower": 9, "dice_cap": 2}
HERO = 15  # Exalted's foes roll well above or well below this, by amounts that differ between the twins.
UNKNOWN = ("attic", "loft", "crypt")
SOUNDS = ("make_noise", "raise_alarm")
SECRET_ROLLS = {
    "exalted3": {"type": "roll", "pool": 5},
    "selnalora": {"type": "challenge", "element": "earth", "difficulty": 8},
}
TRAP = [{"label": "Tripwire", "purpose": "stealth", "amount": -3}]


def outline_of(room):
    """The rooms that the party can come to know stand in a row."""
    left = 100 * ROOMS.index(room)
    return box(left, 0, left + 100, 100)


def any_outline_below(rng):
    """It may touch the row of rooms, but takes nothing from their pieces of the plan."""
    left, top = rng.randint(0, 300), rng.choice([100, 130])
    return box(left, top, left + rng.randint(5, 200), top + rng.randint(5, 200))


def results_of(event):
    """What the contests came to, and the pools of damage that the party rolled."""
    outcome = {name: event["outcome"].get(name) for name in ("success", "unexpected", "damage", "budget", "found")}
    rolled = [(each["key"], each["pool"], each["modifiers"]) for each in event["rolls"] if ".damage" in each["key"]]
    outcome["alarm_ended"] = any(effect["type"] == "alarm_ended" for effect in event["effects"])
    outcome["effects"] = [
        {name: value for name, value in effect.items() if name != "difficulty"}
        for effect in event["effects"]
        if effect["type"] in ("unmasked", "fooled", "noise_made", "secret_way_found")
    ]
    return outcome, [key if not key.startswith(("kira", "bram")) else (key, *rest) for key, *rest in rolled]


def in_plain_view(table):
    """What no one may change behind the screen."""
    characters, scene = table.state["characters"].items(), table.encounter.scene
    doors = {key: link.walk for key, link in scene.links.items() if any(map(scene.party, link.between))}
    return doors | {
        id: (c["secret"], c["in_sight"] and [c["mood"]], c["side"] == "party" and (c["hiding"], c["stealth"]))
        for id, c in characters
    }


def party_would_hear(state, command):
    """Whether it is a sound in a hero's earshot. That is no secret, whoever makes it."""
    if command["type"] not in SOUNDS or not state["map"]["links"]:
        return False
    at = command.get("at") or state["characters"][command["actor"]]["place"]
    near = {end for link in state["map"]["links"] if link["sound"] and at in link["between"] for end in link["between"]}
    heroes = [c for c in state["characters"].values() if c["side"] == "party" and not c["down"]]
    return command.get("everywhere") or any(hero["place"] in {at, *near} for hero in heroes)


class Twins:
    """`haunted` has the secrets. Every other seed has a map."""

    def __init__(self, ruleset, seed):
        self.ruleset, self.rng = ruleset, Random(seed)
        options = options_for(ruleset, self.rng)
        self.plain, self.haunted = self.tables = [Table(ruleset, seed=bytes([n]), **options) for n in range(2)]
        self.shared = []  # Each twin's version of the shared actions that stand.
        self.mapped, self._excursion = seed % 2 == 1, None
        for command in opening_commands(ruleset, secrets=False):
            self.both(command)
        if self.mapped:
            locked_door = {"type": "link", "between": ["roof", "attic"], "walk": False, "at": [7, 100]}
            for command in (*map_commands(ruleset, self.rng, secrets=False), locked_door):
                self.both(command)
            for room in ROOMS:
                self.both({"type": "set_place", "name": room, "outline": outline_of(room)})
            self._lay_different_plans()
        self._try_things_in_the_draft()
        for table in self.tables:
            table.publish()
        self.shared.clear()

    def _lay_different_plans(self):
        laid = [{"picture": "a" * 64, "width": 900}, {"picture": "b" * 64, "x": -9, "y": -5, "width": 1_200}]
        laid[1]["left_out"] = [any_outline_below(self.rng)]
        self.shared.append([t.play("set_plan", **own)["version"] for t, own in zip(self.tables, laid, strict=True)])

    def _try_things_in_the_draft(self):
        table, first = self.haunted, self.haunted.encounter.version + 1
        table.play("note", text="A rehearsal")
        for _ in random_steps(table, self.rng, 15, rewinds=0):
            pass
        table.undo(first)
        table.add("Zzyx", place="gate", **UNFINDABLE[self.ruleset])
        table.set("zzyx", secret=True)
        table.add("Yeti", place="attic", bystander=True, **UNFINDABLE[self.ruleset])
        home = table["kira"]["place"]
        if self.mapped:
            table.play("link", between=[home, "crypt"], sight=True, secret=True)
            table.play("move", "kira", to="crypt")
            table.play("set_place", name="loft", outline=box(10, 10, 30, 30))
            table.play("set_plan", picture="c" * 64, width=700)
            table.play("set_place", name="loft", outline=None)
        table.play("set_thing", name="Idol", place="attic", goal=True)
        for place in ("attic", "crypt", "hall", home):
            table.play("set_conditions", place=place, conditions=TRAP if place in ("attic", "crypt") else [])
            table.play("move", "kira", to=place, free=True)

    def step(self):
        chance = self.rng.random()
        if self._excursion:
            self.haunted.undo(self._excursion)
            self._excursion = None
        if chance > 0.85 and self.mapped:
            self._out_of_sight()
        elif chance < 0.04 and self.shared:
            for table, version in zip(self.tables, self.shared.pop(), strict=True):
                table.undo(version)
        elif chance < 0.05 and self.mapped:
            self._lay_different_plans()
        elif chance < 0.3:
            self._behind_the_screen()
        else:
            state = self.plain.state
            command = any_command(state, self.rng, secrets=False)
            if command["type"] == "join_battle":
                # By default a secret foe counts as an enemy here, which is the storyteller's choice to make.
                command["actors"] = [id for id, c in state["characters"].items() if c["initiative"] is None] or ["kira"]
            uncovers = command["to"] if command["type"] == "peek" else command.get("known") and command["name"]
            if uncovers not in UNKNOWN:
                self.both(command)

    def both(self, command):
        """Nothing is played if one of them refuses it, or if a foe's trait decides the contest."""
        lengths, events = [len(table.records) for table in self.tables], []
        with suppress(Problem):
            plain, haunted = self._for_each(command)
            if self.rng.random() < 0.1:
                self.haunted.play("set_cue", name="Next", when={"spotted": True}, text="Now.", command=haunted)
                haunted = {"type": "play_cue", "name": "Next"}
            events = [self.plain.send(plain), self.haunted.send(haunted)]
        if events and results_of(events[0]) == results_of(events[1]):
            self.shared.append([event["version"] for event in events])
            return
        for table, length in zip(self.tables, lengths, strict=True):
            del table.records[length:], table.versions[length:]

    def _for_each(self, command):
        if command["type"] == "add_character":
            (id,) = self.plain.decide(command).event.actors
            if not id.startswith(command["name"].lower()):  # A made-up id is keyed like the dice, which differ.
                command = command | {"id": id}
        commands = [command | {"rolls": {}}, command | {"rolls": {}}]
        if command["type"] == "add_character" and command["side"] != "party":
            commands[1]["traits"] = self.rng.choice(OTHER_TRAITS[self.ruleset])
            if size := command["traits"].get("full_size"):  # Anyone can see that they are many.
                commands[1]["traits"] = commands[1]["traits"] | {"full_size": size, "might": 1, "drill": "elite"}
            if charms := command["traits"].get("charms"):
                commands[1]["traits"] = commands[1]["traits"] | OTHER_ESSENCE | {"charms": charms}
            if self.mapped and self.ruleset == "selnalora":  # A patrol with no Air is seen not to search.
                commands[1]["traits"] = {"air": "1d4"} | commands[1]["traits"]
        if command.get("lock"):
            commands[1]["lock"] += 1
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

    def _on_the_storytellers_map(self):
        rng, ruleset = self.rng, self.ruleset
        yield any_link(ruleset, rng, rng.sample(UNKNOWN, 2)) | {"at": [rng.random(), 150]}
        yield any_link(ruleset, rng, [rng.choice(ROOMS), "crypt"]) | {
            "secret": True,
            "at": [rng.random(), 100],
            "concealment": rng.choice([None, 99]),
        }
        yield {"type": "set_place", "name": rng.choice(UNKNOWN), "description": "Bones.", "x": rng.random()}
        yield {"type": "set_place", "name": rng.choice(UNKNOWN), "outline": any_outline_below(rng)}
        yield {"type": "set_place", "name": "gate", "notes": "The key is under the mat."}
        yield any_patrol("yeti", rng, UNKNOWN)
        yield any_patrol("zzyx", rng)
        yield any_cue(ruleset, rng) | {"when": {"time": rng.randint(1, 9)}}
        yield {"type": "dismiss_cue", "name": "Bell"}

    def _out_of_sight(self):
        """Foes whom the party does not see do as they like. The next step undoes it."""
        table, rng = self.haunted, self.rng
        for _ in range(3):
            state = table.state
            if state["status"] != "exploring":  # The table follows a fight's turns, wherever they are taken.
                return
            who = rng.choice([id for id, c in state["characters"].items() if not c["in_sight"]])
            changes = [{"name": "Impostor"}, {"stealth": 999}, {"place": rng.choice([*ROOMS, *UNKNOWN])}]
            changes += [{"damage": 9}, {"surrendered": True}] * (self.ruleset == "exalted3")
            command = rng.random() < 0.5 and character_action(state, rng, [who])
            self._for_a_moment(command or {"type": "adjust", "actor": who, "set": rng.choice(changes)})
            self._for_a_moment(rng.choice(list(self._changes_to_a_place(table.state, who))))

    def _for_a_moment(self, command):
        """It stands until the next step, unless the party would see or hear it."""
        table = self.haunted
        length, before = len(table.records), in_plain_view(table)
        if party_would_hear(table.state, command):
            return
        with suppress(Problem):
            version = table.send(command)["version"]
            if (
                in_plain_view(table).items() <= before.items()
                and table.state["alarm_heard"] == self.plain.state["alarm_heard"]
            ):
                self._excursion = self._excursion or version
            else:
                del table.records[length:], table.versions[length:]

    def _changes_to_a_place(self, state, who):
        """To one that the party does not have in sight, whether or not it has been there."""
        scene, rng = self.haunted.encounter.scene, self.rng
        rooms = [place for place in state["places"] if not scene.party(place)]
        place = rng.choice(rooms)
        yield {"type": "set_conditions", "place": place, "conditions": rng.choice([TRAP, []])}
        yield any_thing(rng, [place], [who], ["Idol"]) | {"missed": False}
        for name, thing in state["things"].items():
            if thing["place"] in rooms:
                yield {"type": "set_thing", "name": name, "place": place, "description": "Scratched."}
                yield {"type": "remove_thing", "name": name}
        for link in state["map"]["links"]:
            if set(link["between"]) <= set(rooms):
                yield any_link(self.ruleset, rng, link["between"]) | {"at": [rng.random(), 50]}
        if who not in ("zzyx", "yeti") and not scene.things_on(scene.characters[who]):
            yield {"type": "remove_character", "actor": who}

    def _behind_the_screen(self):
        table, rng, length = self.haunted, self.rng, len(self.haunted.records)
        who = rng.choice(["zzyx", "yeti"])
        foe = rng.choice([id for id, c in table.state["characters"].items() if c["side"] != "party"])
        command = (rng.random() < 0.6 and character_action(table.state, rng, [who])) or rng.choice(
            [
                {"type": "note", "text": "Soon.", "secret": True},
                SECRET_ROLLS[self.ruleset] | {"actor": rng.choice([foe, "kira"]), "secret": True, "text": "A wire."},
                {"type": "set_conditions", "place": "crypt", "conditions": rng.choice([TRAP, []])},
                {"type": "set_conditions", "actor": foe, "conditions": []},
                {"type": "set_notes", "actor": rng.choice([foe, "kira"]), "notes": "A traitor."},
                {"type": "adjust", "actor": foe, "set": {"guile" if self.ruleset == "exalted3" else "speed": 8}},
                {"type": "join_battle", "actors": ["zzyx"]},
                any_thing(rng, UNKNOWN, ["yeti"], ["Idol"]) | {"missed": False},
                {"type": "add_condition", "actor": foe, "label": "Drunk", "until": "round"},
                {"type": "adjust", "actor": foe, "set": {"willpower": rng.randint(0, 9), "motes": {"personal": 70}}},
                *(self._on_the_storytellers_map() if self.mapped else ()),
            ]
        )
        if who == "yeti" and "to" in command:
            command["to"] = rng.choice(UNKNOWN)
        if self.mapped and command["type"] in SOUNDS:  # The guards whom it stirs would walk into view in the end.
            self._for_a_moment(command)
            return
        with suppress(Problem):
            event = table.send(command)
            # He may show himself, or carry off a body that the party would miss. Neither is a secret.
            if not table["zzyx"]["secret"] or (command["type"] == "take" and command.get("body")):
                del table.records[length:], table.versions[length:]
            elif rng.random() < 0.2:
                table.undo() if rng.random() < 0.5 else table.amend(event["version"], None)
