"""Talks to shadow; sentences that a check skipped; and the key by which an upload that comes twice is kept once."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("checks", sa.Column("skipped", sa.JSON, nullable=False, server_default="[]"))
    _create(
        "talks",
        _belongs("talks", "learner_id", "learners"),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("notes", sa.JSON, nullable=False),
        sa.Column("upload", sa.Text, unique=True, index=True),
    )
    _create(
        "lines",
        _belongs("lines", "talk_id", "talks"),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("models", sa.Text, nullable=False),
        sa.Column("result", sa.Text, nullable=False),
        sa.Column("mp3", sa.LargeBinary, nullable=False),
    )
    _add_to_attempts()


def _add_to_attempts() -> None:
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    # SQLite makes the table anew, and would then forget the ids of deleted attempts and use them again.
    if is_sqlite:
        op.execute("UPDATE sqlite_sequence SET name = 'kept' WHERE name = 'attempts'")
    with op.batch_alter_table("attempts", table_kwargs={"sqlite_autoincrement": True}) as table:
        table.add_column(sa.Column("line_id", sa.Integer))
        table.add_column(sa.Column("upload", sa.Text))
        table.create_foreign_key("fk_attempts_line_id", "lines", ["line_id"], ["id"], ondelete="CASCADE")
        table.create_index("ix_attempts_line_id", ["line_id"])
        table.create_index("ix_attempts_upload", ["upload"], unique=True)
    if is_sqlite:
        op.execute("DELETE FROM sqlite_sequence WHERE name = 'attempts'")
        op.execute("UPDATE sqlite_sequence SET name = 'attempts' WHERE name = 'kept'")


def _create(name: str, *columns: sa.Column) -> None:
    op.create_table(
        name,
        sa.Column("id", sa.Integer),
        sa.Column("created", sa.DateTime(timezone=True), nullable=False),
        *columns,
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
        sqlite_autoincrement=True,
    )


def _belongs(table: str, column: str, parent: str) -> sa.Column:
    key = sa.ForeignKey(f"{parent}.id", name=f"fk_{table}_{column}", ondelete="CASCADE")
    return sa.Column(column, sa.Integer, key, nullable=False, index=True)
