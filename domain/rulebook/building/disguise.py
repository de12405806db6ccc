"""A hero's disguise. Each foe keeps for himself whom he takes at her word, so the table has that as it last saw him."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Disguise:
    guise: str
    total: int
    stunt: int  # In Exalted it breaks a tie.
    number: int  # Her first disguise is 1. Being fooled by one says nothing about the next.
    time: int  # When she put it on.
    worn: bool = True
