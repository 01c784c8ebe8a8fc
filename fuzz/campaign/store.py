"""A campaign's folder. The database is the truth; `summary.json` and the finding folders are made from it.

Changes gather in one transaction until `commit`, so whatever ends the process leaves a consistent state.
"""

from __future__ import annotations

import fcntl
import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from loopfuzz.fuzz.campaign.records import Failure, Origin
from loopfuzz.fuzz.targets.choose import target_from_json
from loopfuzz.fuzz.targets.target import Target
from loopfuzz.fuzz.triage.finding import Finding
from loopfuzz.ir.errors import InputError

FORMAT = 1
DATABASE, LOCK = "campaign.sqlite", "campaign.lock"
_APPLICATION = int.from_bytes(b"lpfz")
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE failures (program INTEGER PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE findings (id TEXT PRIMARY KEY, value TEXT NOT NULL);
COMMIT;
"""


class Store:
    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self._connection = connection

    def get(self, key: str) -> Any:
        row = self._connection.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
        return row and json.loads(row[0])

    def put(self, key: str, value: object) -> None:
        self._connection.execute("REPLACE INTO state VALUES (?, ?)", (key, json.dumps(value)))

    def add_failure(self, failure: Failure, seen: float) -> None:
        value = [asdict(failure.origin), failure.signature, failure.target.to_json(), failure.data, seen]
        self._connection.execute(
            "REPLACE INTO failures VALUES (?, ?)", (failure.origin.index, json.dumps(value))
        )

    def remove_failure(self, failure: Failure) -> None:
        self._connection.execute("DELETE FROM failures WHERE program = ?", (failure.origin.index,))

    def failures(self, targets: Sequence[Target]) -> Iterator[tuple[Failure, float]]:
        """Those that wait to be shrunk, and when each was seen. `targets` may hold more than can be stored."""
        for (value,) in self._connection.execute("SELECT value FROM failures ORDER BY program").fetchall():
            origin, signature, stored, data, seen = json.loads(value)
            target = next((t for t in targets if t.to_json() == stored), None) or target_from_json(stored)
            yield Failure(Origin(**origin), signature, target, data), seen

    def put_finding(self, finding: Finding) -> None:
        self._connection.execute(
            "REPLACE INTO findings VALUES (?, ?)", (finding.id, json.dumps(finding.to_json()))
        )

    def findings(self) -> list[Finding]:
        rows = self._connection.execute("SELECT value FROM findings ORDER BY id")
        return [Finding.from_json(json.loads(value)) for (value,) in rows]

    def commit(self) -> None:
        self._connection.commit()


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    """The store in `folder`, which is made if need be, for this process alone."""
    if folder.exists() and not (folder / DATABASE).exists() and any(p.name != LOCK for p in folder.iterdir()):
        raise InputError("holds files but no campaign; give --out a new or empty folder", str(folder))
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        lock = stack.enter_context((folder / LOCK).open("w"))
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)  # unlike flock, this is not inherited by workers
        except (BlockingIOError, PermissionError):
            raise InputError("another campaign is running in this folder", str(folder)) from None
        try:
            connection = stack.enter_context(closing(sqlite3.connect(folder / DATABASE, timeout=30)))
            _prepare(connection, folder)
            yield Store(folder, connection)
        except sqlite3.OperationalError as error:
            advice = "what was saved is intact, and the same command resumes"
            raise InputError(f"{error}; {advice}", str(folder / DATABASE)) from None
        except sqlite3.DatabaseError as error:
            raise InputError(str(error), str(folder / DATABASE)) from None


def _prepare(connection: sqlite3.Connection, folder: Path) -> None:
    def ask(query: str) -> int:
        return int(connection.execute(query).fetchone()[0])

    if not ask("SELECT count(*) FROM sqlite_master"):
        connection.executescript(_SCHEMA)
    elif ask("PRAGMA application_id") != _APPLICATION:
        raise InputError("not the database of a campaign", str(folder / DATABASE))
    elif (found := ask("PRAGMA user_version")) != FORMAT:
        cause = f"this campaign has format {found}, and this loopfuzz reads format {FORMAT}; upgrade loopfuzz"
        raise InputError(cause, str(folder))
