"""What an earlier release stored opens whole, on both databases."""

import sqlite3
from contextlib import closing
from datetime import UTC
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, create_engine, select

from legato.app.store import Assignment, Learner, Store, open_database
from legato.app.store.schema import metadata
from legato.assessment import Assessment

RELEASED = Path(__file__).with_name("format-0001.db")


def rows_of(engine):
    """Every table's rows, each table after those that it refers to."""
    found = MetaData()
    found.reflect(engine)
    with engine.connect() as connection:
        return {table: [row._asdict() for row in connection.execute(select(table))] for table in found.sorted_tables}


@pytest.fixture
def released(tmp_path, database):
    """The released file's rows, with a reading of its text and a deleted text, in a database of format 0001."""
    file = tmp_path / "legato.db"
    file.write_bytes(RELEASED.read_bytes())
    with closing(sqlite3.connect(file)) as connection, connection:
        kept = "created, learner_id, text, status, total, outcomes, result, mp3"
        connection.execute(f"INSERT INTO attempts (assignment_id, {kept}) SELECT 1, {kept} FROM attempts")
        connection.execute("UPDATE sqlite_sequence SET seq = 7 WHERE name = 'assignments'")
    engine = create_engine(f"sqlite:///{file}")
    rows = {table.name: own for table, own in rows_of(engine).items()}
    engine.dispose()
    del rows["alembic_version"]
    for row in (row for own in rows.values() for row in own):
        row["created"] = row["created"].replace(tzinfo=UTC)
    if database:
        config, tables = Config(), MetaData()
        config.set_main_option("script_location", "legato.app.store:migrations")
        with (engine := create_engine(database)).begin() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "0001")
            tables.reflect(connection)
            for name, own in rows.items():
                connection.execute(tables.tables[name].insert(), own)
            connection.exec_driver_sql("SELECT setval('assignments_id_seq', 7)")
        engine.dispose()
    return rows


def test_the_released_database_migrates_whole(released, tmp_path, database):
    store = Store(engine := open_database(tmp_path, database))
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    for attempt in released["attempts"]:
        assert store.mp3(attempt["id"]) == attempt.pop("mp3")
        assert store.result(attempt["id"]) == Assessment.from_json(attempt.pop("result"))
    with engine.connect() as connection:
        for name, rows in released.items():
            table = metadata.tables[name]
            kept = connection.execute(select(*(table.c[column] for column in rows[0])).order_by(table.c.id))
            assert [row._asdict() for row in kept] == rows

    (only,) = store.classes()
    (ana,) = store.learners(only.id)
    assert [each.title for each in store.assignments_for(ana.id)] == ["Week 1"]
    assert store.add_assignment("Week 2", "Go to bed.").id == 8
    store.delete(Assignment, 1)
    assert len(store.attempts_by(ana.id)) == 1
    store.delete(Learner, ana.id)
    assert {table.name for table, rows in rows_of(engine).items() if rows} == {
        "alembic_version",
        "classes",
        "assignments",
    }
    engine.dispose()
