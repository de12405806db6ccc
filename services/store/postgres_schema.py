"""What Footfall needs of a PostgreSQL database, and what it adds to the library's tables."""

from typing import Any, NamedTuple

from services.errors import CannotRun
from services.store.application import NO_GAPS
from services.store.postgres_pool import Connection

EVENTS = "footfall_events"
HAS_TRIGGER = f"EXISTS (SELECT 1 FROM pg_trigger WHERE tgrelid = to_regclass('{EVENTS}') AND tgname = '{NO_GAPS}')"

LEASES = "CREATE UNLOGGED TABLE IF NOT EXISTS footfall_turns (stream TEXT PRIMARY KEY, node TEXT, until TIMESTAMPTZ)"

# An advisory lock serialises writers, so that positions are committed in order and no reader skips one. The library
# locks the whole table for that, which would make every writer wait for a vacuum.
TRIGGERS = (
    """CREATE OR REPLACE FUNCTION footfall_in_order() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        PERFORM pg_advisory_xact_lock(1181708148, TG_RELID::integer);
        RETURN NULL;
    END $$""",
    # Sequential scans are off, as a plan made while the table was small would scan it for each row of an import.
    f"""CREATE OR REPLACE FUNCTION {NO_GAPS}() RETURNS trigger LANGUAGE plpgsql
    SET search_path FROM CURRENT SET enable_seqscan = off AS $$
    BEGIN
        IF NOT EXISTS (
            SELECT 1 FROM {EVENTS}
            WHERE originator_id = NEW.originator_id AND originator_version = NEW.originator_version - 1
        ) THEN
            RAISE check_violation USING MESSAGE = 'The event before this one is not stored';
        END IF;
        RETURN NULL;
    END $$""",
    f"DROP TRIGGER IF EXISTS footfall_in_order ON {EVENTS}",
    f"CREATE TRIGGER footfall_in_order BEFORE INSERT ON {EVENTS} EXECUTE FUNCTION footfall_in_order()",
    f"""CREATE TRIGGER {NO_GAPS} AFTER INSERT ON {EVENTS}
    FOR EACH ROW WHEN (NEW.originator_version <> 1) EXECUTE FUNCTION {NO_GAPS}()""",
)

_MOST_CONNECTIONS = 12
_FEWEST_ALLOWED = 4
_SURVEY = f"""
    SELECT current_setting('server_encoding') AS encoding,
        current_setting('transaction_read_only')::boolean AS read_only,
        COALESCE(
            (SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
             WHERE c.oid = to_regclass('{EVENTS}')),
            current_schema()) AS schema,
        LEAST(
            (SELECT NULLIF(rolconnlimit, -1) FROM pg_roles WHERE rolname = session_user),
            (SELECT NULLIF(datconnlimit, -1) FROM pg_database WHERE datname = current_database()),
            current_setting('max_connections')::integer) AS allowed"""


class Survey(NamedTuple):
    schema: str
    connections: int


def survey(parameters: dict[str, Any]) -> Survey:
    """Refuses a database that Footfall would only fail on later."""
    with Connection.connect(**parameters) as connection:
        (found,) = connection.execute(_SURVEY).fetchall()
    if found["encoding"] not in ("UTF8", "SQL_ASCII"):  # SQL_ASCII stores whatever bytes it is given.
        raise CannotRun(
            f"The database's encoding is {found['encoding']}, which cannot hold every name."
            " Create one with ENCODING 'UTF8', and bring any data over with pg_dump."
        )
    if found["read_only"]:
        raise CannotRun("The database is read-only. Point FOOTFALL_DATABASE_URL at the primary.")
    if not found["schema"]:
        raise CannotRun("No schema in the database's search_path exists and may be used. Create it, or grant its use.")
    if found["allowed"] < _FEWEST_ALLOWED:
        raise CannotRun(
            f"The database allows this role {found['allowed']} connections, and Footfall needs {_FEWEST_ALLOWED}."
        )
    # A node takes at most half of the connections, and leaves the rest for a second node, a rebuild or a backup.
    return Survey(found["schema"], min(_MOST_CONNECTIONS, found["allowed"] // 2))
