"""A Solar circle, and the tithe house that it robs."""

SWORD = {"name": "Sword", "withering": 11, "decisive": 9, "damage": 12}
BOW = {"name": "Bow", "withering": 12, "decisive": 9, "damage": 11, "range": "long", "ranged": "archery"}
FIGHTER = {"join_battle_pool": 6, "athletics_pool": 5, "disengage_pool": 6, "defense": 4, "soak": 5, "resolve": 3}
SOLAR = FIGHTER | {"personal_motes": 13, "peripheral_motes": 33, "permanent_willpower": 5, "excellencies": ["all"]}
SOFT_STEP = {"name": "Soft Step", "purposes": ["stealth"], "motes": 2, "successes": 1, "mute": True}
OWLS_EAR = {"name": "Owl's Ear", "purposes": ["awareness"], "motes": 3, "dice": 2, "lasts": "scene"}

ROSTER = {
    "Shade": SOLAR
    | {"stealth_pool": 10, "awareness_pool": 7, "pools": {"larceny": 6}, "attacks": [SWORD]}
    | {"dice_cap": 12, "charms": [SOFT_STEP, OWLS_EAR]},
    "Brand": SOLAR | {"stealth_pool": 4, "awareness_pool": 5, "attacks": [SWORD]},
    "Wren": FIGHTER | {"stealth_pool": 7, "awareness_pool": 6, "attacks": [BOW]},
    "Porter": FIGHTER | {"awareness_pool": 0},
    "Levy": FIGHTER | {"awareness_pool": 3, "attacks": [SWORD], "full_size": 2, "drill": "poor"},
    "Officer": FIGHTER
    | {"awareness_pool": 6, "attacks": [SWORD], "personal_motes": 12, "peripheral_motes": 27}
    | {"permanent_willpower": 6, "excellencies": ["attack", "defense"], "dice_cap": 6},
}
CIRCLE = {"Shade": "lane", "Brand": "lane", "Wren": "roof"}


def tithe_house(campaign):
    """lane - yard - hall, and a roof that looks down on the yard. The Porter dozes there."""
    for name, traits in ROSTER.items():
        campaign.post("/roster", {"name": name, "side": "party" if name in CIRCLE else "foes", "traits": traits})
    night = campaign.encounter("The tithe house")
    for name, place in (CIRCLE | {"Porter": "yard"}).items():
        night.play("add_character", from_roster=name.lower(), place=place)
    night.play("link", between=["lane", "yard"])
    night.play("link", between=["yard", "hall"])
    night.play("link", between=["roof", "yard"], walk=False, sight=True, range="medium")
    return night
