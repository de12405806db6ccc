"""The Exalted ready-made heist, played from the lane and back by three players on phones.

The server rolls for the foes, so a hero's typed total is one that their dice cannot reach.
"""

import pytest
from playwright.sync_api import expect

from tests.browser.nights import go, start_heist, time_passes, walk, workarounds


def sneak(phone, *places):
    for place in places:
        go(phone, "Sneak", place)
        phone.roll({f"{phone.hero} · Stealth": 13})
        phone.map.shows(place, phone.hero)


def hide(phone):
    phone.offer("Hide")
    phone.roll({f"{phone.hero} · Stealth": 13})


def join_battle(st, totals):
    st.map.tap_token("Shrike")
    st.open("Join Battle", within=st.page.get_by_role("region", name="The scene"))
    st.roll({f"{name} · Join battle": total for name, total in totals.items()})


def a_maid_talks_her_way_in(linnet):
    linnet.offer("Disguise")
    linnet.type("Guise", "a maid")
    linnet.roll({"Linnet · Larceny": 13})
    walk(linnet, "Gate")
    linnet.sight("Disguised as a maid (13). It has fooled Gatekeeper.")
    linnet.offer("Roll")
    linnet.pick("Pool", "Presence 9")
    linnet.sheet.get_by_label("Against").select_option(label="Gatekeeper")
    linnet.pick("Gatekeeper answers with", "Resolve")
    linnet.roll({"Linnet · Presence": 4})
    linnet.reads("against Gatekeeper's resolve")
    walk(linnet, "Courtyard")
    linnet.reads("Sergeant Brack takes Linnet for a maid.")


def a_stone_lures_the_gatekeeper(st, jackdaw):
    hide(jackdaw)
    jackdaw.tap("Make a noise", within=jackdaw.page.get_by_role("region", name="Where things are"))
    jackdaw.map.tap_place("Garden")
    st.says("Gatekeeper walks to Garden (heard a noise).")
    time_passes(st, 1)
    st.map.shows("Garden", "Gatekeeper · suspicious")


def a_knock_out_a_body_and_a_key(st, shrike):
    hide(shrike)
    sneak(shrike, "Gate", "Garden")
    join_battle(st, {"Shrike": 7, "Gatekeeper": 0})
    shrike.status("Your turn.")
    shrike.offer("Ambush")
    shrike.pick("Kind", "Decisive")
    shrike.enter({"Shrike · Attack": 5})
    shrike.tick("I will roll real damage dice")
    shrike.confirm("Roll and end turn")
    shrike.open("Enter the dice")
    shrike.roll({"Shrike · Damage": 4})
    st.reads("Gatekeeper takes 4 health levels")
    st.map.tap_token("Gatekeeper")
    st.tap("Knock out")
    st.says("Only one side is left")
    st.tap("End combat")
    shrike.reads("The fight is over.")

    carrying = shrike.page.get_by_role("group", name="Carrying")
    shrike.map.tap_token("Gatekeeper")
    shrike.tap("Take Garden key from Gatekeeper")
    expect(carrying).to_contain_text("Garden key")
    shrike.map.tap_token("Gatekeeper")
    shrike.tap("Gatekeeper", within=carrying)
    shrike.tap("Put Gatekeeper out of sight")
    shrike.reads("Shrike puts Gatekeeper out of sight.")
    shrike.tap("Use the key to Gallery")
    shrike.reads("with Garden key")
    hide(shrike)
    sneak(shrike, "Gallery", "Hall")


def a_keyhole_a_lock_and_a_secret_stair(jackdaw, shrike):
    sneak(jackdaw, "Gate", "Garden", "Gallery", "Hall")
    jackdaw.tap("Peek", within=jackdaw.page.get_by_role("region", name="Where things are"))
    jackdaw.tap("Peek into Study")
    jackdaw.map.shows("Study", "Magistrate Orrun")
    jackdaw.open("Pick the lock to Study")
    jackdaw.roll({"Jackdaw · Larceny": 4})
    sneak(jackdaw, "Study")
    sneak(shrike, "Study")
    jackdaw.offer("Search")
    jackdaw.roll({"Jackdaw · Awareness": 3})
    jackdaw.reads("finds a secret way between Study and Aviary")


def the_trap_and_the_prize(st, jackdaw):
    sneak(jackdaw, "Aviary")
    st.tap("Play The wire")
    jackdaw.open("Add to it…")
    jackdaw.enter({"Jackdaw · Athletics": 1})
    jackdaw.confirm("Answer")
    st.reads("Jackdaw rolls athletics at difficulty 3, and fails.")
    st.map.tap_token("Jackdaw")
    st.open("Adjust")
    st.type("Damage", 2)
    st.confirm("Adjust")
    jackdaw.tap("Take Nightingale", within=jackdaw.map.window)
    st.tap("Play The bird speaks")
    sneak(jackdaw, "Study")


def the_alarm_spreads(st, linnet):
    time_passes(st, 2)
    time_passes(st, 3)
    st.reads("House guard sees that Nightingale has gone from Aviary.")
    st.offer("Raise the alarm")
    st.confirm("Raise the alarm")
    st.map.shows("Garden", "Watchman · alarmed", "Gatekeeper · knocked out · put out of sight")
    st.tap("Play The canal watch")
    st.map.shows("Gate", "Constable 1 · alarmed")
    expect(linnet.map.token("Sergeant Brack · alarmed")).to_have_count(0)
    time_passes(st, 4)
    st.reads("Sergeant Brack is told of the alarm by Watchman.")
    linnet.map.shows("Courtyard", "Sergeant Brack · alarmed")


def a_hostage_is_marched_to_the_gate(st, jackdaw, shrike):
    sneak(jackdaw, "Hall")
    join_battle(st, {"Shrike": 7, "Magistrate Orrun": 0})
    shrike.status("Your turn.")
    shrike.offer("Hold at bay")
    shrike.confirm("Hold at bay")
    for place in ("Hall", "Courtyard", "Gate"):
        st.offer("Cooperate")
        shrike.status("Your turn.")
        expect(shrike.page.get_by_role("group", name="Shrike's actions")).to_contain_text("Move")
        go(shrike, "Move", place)
        shrike.confirm("Do it and end turn")
        st.map.shows(place, "Shrike", "Magistrate Orrun")


def they_get_out(st, linnet, jackdaw, shrike):
    sneak(jackdaw, "Courtyard", "Gate", "Lane")
    walk(linnet, "Gate")
    walk(linnet, "Lane")
    shrike.offer("Release")
    st.open("End combat")
    st.confirm("End combat")
    walk(shrike, "Lane")
    st.map.shows("Lane", "Linnet", "Jackdaw", "Shrike")


@pytest.mark.drill
def test_the_magistrates_nightingale(shared_node, open_screen):
    night, st, (linnet, jackdaw, shrike) = start_heist(
        shared_node, open_screen, "exalted3", "The Magistrate's Nightingale"
    )
    a_maid_talks_her_way_in(linnet)
    a_stone_lures_the_gatekeeper(st, jackdaw)
    a_knock_out_a_body_and_a_key(st, shrike)
    a_keyhole_a_lock_and_a_secret_stair(jackdaw, shrike)
    the_trap_and_the_prize(st, jackdaw)
    the_alarm_spreads(st, linnet)
    a_hostage_is_marched_to_the_gate(st, jackdaw, shrike)
    they_get_out(st, linnet, jackdaw, shrike)

    assert night.get()["things"]["Nightingale"]["carrier"] == "jackdaw"
    assert workarounds(night) == [("adjust", "gatekeeper", {"down": True}), ("adjust", "jackdaw", {"damage": 2})]
