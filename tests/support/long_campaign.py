"""A campaign with more rows, and longer names, than a chart would like."""

from tests.support.casts import THIEF


def ten_heists(owner):
    """Ten encounters of one name, and seven heroes whose names differ only at the end."""
    campaign, heroes = owner.campaign("selnalora"), [f"hero-{n}" for n in range(7)]
    first, *_ = [campaign.encounter("The long night at the House of Bells", alertness=n) for n in range(10)]
    first.play("link", between=["The Gate of Seven Unanswered Prayers", "The Gallery"])
    for id in heroes:
        name, place = f"Seventh Daughter of the Laughing Crane, {id}", "The Gate of Seven Unanswered Prayers"
        first.play("add_character", id=id, name=name, side="party", traits=THIEF, place=place)
    first.play("hide", actors=heroes, tactic="shadows")
    first.play("sneak", actors=heroes, to="The Gallery", grade="disaster")
    return campaign
