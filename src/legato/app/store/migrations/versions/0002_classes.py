"""Classes and homework; accents; and what a term's table needs of an attempt, apart from its result and sound."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    _add_classes()
    _put_assignments_in_the_class()
    _move_recordings_out()
    op.add_column("learners", sa.Column("accent", sa.Text))
    op.add_column("learners", sa.Column("cleared", MOMENT))
    for name, kind in (
        ("recorded", MOMENT),
        ("file_name", sa.Text),
        ("chosen", MOMENT),
        ("models", sa.Text),
        ("speech", sa.Float),
    ):
        op.add_column("attempts", sa.Column(name, kind))


def _add_classes() -> None:
    """Until now, every learner saw every text. So they are all one class."""
    classes = op.create_table(
        "classes",
        sa.Column("id", sa.Integer),
        sa.Column("created", MOMENT, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("accent", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_classes"),
        sqlite_autoincrement=True,
    )
    op.execute(classes.insert().values(created=datetime.now(UTC), name="My class", accent="us"))
    op.create_table(
        "enrolments",
        sa.Column("class_id", sa.Integer, _key("enrolments", "class_id", "classes"), nullable=False),
        sa.Column("learner_id", sa.Integer, _key("enrolments", "learner_id", "learners"), nullable=False, index=True),
        sa.PrimaryKeyConstraint("class_id", "learner_id", name="pk_enrolments"),
    )
    op.execute("INSERT INTO enrolments (class_id, learner_id) SELECT classes.id, learners.id FROM classes, learners")


def _put_assignments_in_the_class() -> None:
    op.add_column("assignments", sa.Column("class_id", sa.Integer))
    op.execute("UPDATE assignments SET class_id = (SELECT id FROM classes)")
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    # SQLite makes the table anew, and would then forget the ids of deleted texts and use them again.
    if is_sqlite:
        op.execute("UPDATE sqlite_sequence SET name = 'kept' WHERE name = 'assignments'")
    with op.batch_alter_table("assignments", table_kwargs={"sqlite_autoincrement": True}) as table:
        table.add_column(sa.Column("lesson", sa.Text))
        table.add_column(sa.Column("due", sa.Date))
        table.alter_column("class_id", nullable=False)
        table.create_foreign_key("fk_assignments_class_id", "classes", ["class_id"], ["id"], ondelete="CASCADE")
        table.create_index("ix_assignments_class_id", ["class_id"])
    if is_sqlite:
        op.execute("DELETE FROM sqlite_sequence WHERE name = 'assignments'")
        op.execute("UPDATE sqlite_sequence SET name = 'assignments' WHERE name = 'kept'")


def _move_recordings_out() -> None:
    op.create_table(
        "recordings",
        sa.Column("attempt_id", sa.Integer, _key("recordings", "attempt_id", "attempts"), autoincrement=False),
        sa.Column("result", sa.Text, nullable=False),
        sa.Column("mp3", sa.LargeBinary, nullable=False),
        sa.Column("first_result", sa.Text),
        sa.PrimaryKeyConstraint("attempt_id", name="pk_recordings"),
    )
    op.execute("INSERT INTO recordings (attempt_id, result, mp3) SELECT id, result, mp3 FROM attempts")
    op.drop_column("attempts", "mp3")
    op.drop_column("attempts", "result")


def _key(table: str, column: str, parent: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{parent}.id", name=f"fk_{table}_{column}", ondelete="CASCADE")
