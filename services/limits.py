"""The limits that keep one table from holding up another. Those on play itself are in domain/limits.py."""

# A page holds at least one event, however large.
PAGE_BYTES = 4 << 20

# Long work is done a portion at a time, with other tables' work in between.
PORTION_EVENTS = 128
PORTION_BYTES = 256 << 10
PORTION_SECONDS = 0.1

# Beyond these a campaign's work waits its turn.
REQUESTS_ALONE = 32
REQUESTS_IN_COMPANY = 8
TRANSFERS = 2
UNREAD_BYTES_A_TOKEN = 32 << 20
UNREAD_BYTES_A_CAMPAIGN = 128 << 20

# Parsing takes time and memory for each value, however short it is. A line is one event of an import.
REQUEST_VALUES = 20_000
LINE_BYTES = 12 << 20
LINE_VALUES = 500_000
