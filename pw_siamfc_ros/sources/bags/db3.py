"""What can still be read from a bag's SQLite file that was not closed, was cut short, or is damaged."""

from __future__ import annotations

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

_MOST_LOST_IN_A_ROW = 10_000  # messages


def logs_of(path: Path) -> list[Path]:
    """The files that hold what the recorder had not yet merged into the database."""
    logs = (path.with_name(path.name + ending) for ending in ("-wal", "-journal"))
    return [log for log in logs if log.is_file() and log.stat().st_size]


def salvage_db3(path: Path) -> Iterator[tuple[str, str, int, bytes]]:
    """Each message's topic, type, time of arrival in nanoseconds, and bytes, in the order stored."""
    with ExitStack() as stack, suppress(sqlite3.DatabaseError):
        address = f"{path.absolute().as_uri()}?immutable=1"
        if logs := logs_of(path):  # SQLite merges them as it opens, and the user's files must not change
            scratch = Path(stack.enter_context(TemporaryDirectory()))
            for file in (path, *logs):
                shutil.copyfile(file, scratch / file.name)
            address = (scratch / path.name).as_uri()
        database = stack.enter_context(closing(sqlite3.connect(address, uri=True)))
        database.execute("PRAGMA writable_schema = ON")  # or a file shorter than its header says is refused whole
        topics = {row[0]: row[1:] for row in database.execute("SELECT id, name, type FROM topics")}
        query = "SELECT id, topic_id, timestamp, data FROM messages WHERE id >= ? ORDER BY id LIMIT 1"
        wanted = last_read = 0
        while wanted - last_read < _MOST_LOST_IN_A_ROW:
            try:
                row = database.execute(query, [wanted]).fetchone()
            except sqlite3.DatabaseError:
                wanted += 1
                continue
            if row is None or row[0] < wanted:
                return
            last_read, topic, arrival_ns, data = row
            wanted = last_read + 1
            if topic in topics and isinstance(arrival_ns, int) and isinstance(data, bytes):
                name, kind = topics[topic]
                yield name, kind, arrival_ns, data
