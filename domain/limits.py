"""The stated limits. Past one, a request is refused with a message that names it."""

REQUEST_BYTES = 1 << 20
CHARACTERS = 200
PLACES = 200
LINKS = 1_000
OUTLINE_POINTS = 200
LEFT_OUT = 1_000
CUES = 200
THINGS = 200
DICE = 200
NAME_LETTERS = 200
NOTE_LETTERS = 10_000
PAGE_EVENTS = 1_000
STREAMS_A_SEAT = 20
ROSTER = 1_000
PASTED_LETTERS = 100_000

PICTURE_BYTES = 40 << 20
PICTURE_PIXELS = 80_000_000
PICTURE_SIDE = 65_535

SCENE_BYTES = 1 << 20
ACTION_BYTES = 1 << 20
EVENT_BYTES = 4 << 20  # An undo may restore a whole scene, and list every action.

EVENTS = 100_000
ENCOUNTER_BYTES = 512 << 20
# A full encounter keeps this much room for undoing and ending.
SPARE_EVENTS = 1_000
SPARE_BYTES = 64 << 20
IMPORT_BYTES = 1 << 30

AMEND_DEPTH = 1_000
AMEND_BYTES = 8 << 20

EVENTS_BEHIND = 50  # A command whose sender has missed more than this, apart from replays, has lapsed.

PROPOSAL_BYTES = 64 << 10
PROPOSALS_A_SEAT = 20
PROPOSALS_EVER = 5_000  # From one seat in one encounter.
