import sqlite3

import pytest

from legato.app.store import open_database
from legato.errors import InputError


def test_a_commit_waits_for_the_drive_itself(engine):
    extra = 3
    with engine.connect() as connection:
        settings = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("fullfsync", "synchronous")]
    assert settings == [1, extra]


def test_an_sqlite_without_returning_is_refused_before_anything_is_stored(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(InputError, match=r"has SQLite 3\.34\.1, and the app needs 3\.35"):
        open_database(tmp_path)
    assert not list(tmp_path.iterdir())
