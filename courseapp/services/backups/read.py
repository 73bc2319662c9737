"""Restoring a backup into an empty site. Its rows go in together or not at all."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import msgspec
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from courseapp.errors import Refusal
from courseapp.services.backups.layout import (
    FORMAT,
    MANIFEST,
    Manifest,
    Stored,
    Table,
    fields_of,
    set_last_id,
    tables_at,
)
from courseapp.services.installation import applied_migrations, one_at_a_time

BATCH_BYTES = 1 << 20
CACHE_KILOBYTES = 64_000
AS_THEY_ARE = (
    models.IntegerField,
    models.FloatField,
    models.BooleanField,
    models.CharField,
    models.TextField,
)
FOREIGN_KEYS = """
    SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid)
    FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])
"""
TOO_NEW = "A later release of Tenfold made this backup. Upgrade Tenfold here first."
NOT_EMPTY = "This site isn't empty. Restore into a new TENFOLD_HOME or database, before its first start."


def restore(path: Path) -> Manifest:
    try:
        with ZipFile(path) as zipped, one_at_a_time():
            manifest = _manifest(zipped)
            tables = _build_tables(manifest)
            with transaction.atomic(), _loading(tables):
                for name, table in tables.items():
                    _fill(table, manifest.tables[name], zipped)
            call_command("migrate", verbosity=0, interactive=False)
    except (BadZipFile, zlib.error, EOFError, KeyError, msgspec.DecodeError) as error:
        raise Refusal(f"{path} is damaged, or isn't a Tenfold backup ({error}).") from error
    except (DataError, IntegrityError) as error:
        raise Refusal(f"The database refused a row, so nothing was restored: {error}") from error
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # Or its first queries are planned for empty tables.
    return manifest


def _manifest(zipped: ZipFile) -> Manifest:
    found = msgspec.json.decode(zipped.read(MANIFEST), type=dict[str, Any])
    if found["format"] != FORMAT:
        raise Refusal(TOO_NEW)
    return msgspec.convert(found, Manifest)


def _build_tables(manifest: Manifest) -> dict[str, Table]:
    """As they were when the backup was made."""
    executor = MigrationExecutor(connection)
    loader, wanted = executor.loader, set(manifest.migrations)
    if wanted - set(loader.graph.nodes):
        raise Refusal(TOO_NEW)
    applied = applied_migrations(loader)
    present = tables_at(loader, applied).values()
    if set(applied) - wanted or any(table._base_manager.exists() for table in present):
        raise Refusal(NOT_EMPTY)
    whole = executor.migration_plan(loader.graph.leaf_nodes())
    executor.migrate([], plan=[step for step in whole if (step[0].app_label, step[0].name) in wanted])
    return tables_at(loader, manifest.migrations)


@contextmanager
def _loading(tables: Iterable[str]) -> Iterator[None]:
    """What each database needs to take millions of rows quickly."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":  # The rows come in no index's order, so each is written all over.
            cursor.execute(f"PRAGMA cache_size = -{CACHE_KILOBYTES}")
            yield
            return
        # A foreign key that is added afterwards is checked by one join, and not by a query for each row.
        cursor.execute(FOREIGN_KEYS, [list(tables)])
        keys = cursor.fetchall()
        for table, name, _ in keys:
            cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
        yield
        for table, name, definition in keys:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")


def _fill(table: Table, stored: Stored, zipped: ZipFile) -> None:
    """By SQL, since saving a model would give `auto_now_add` fields today's date."""
    fields, name = [fields_of(table)[column] for column in stored.columns], table._meta.db_table
    converters = {at: convert for at, field in enumerate(fields) if (convert := _converter(field))}
    columns = ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
    count, decoder = 0, msgspec.json.Decoder()
    with zipped.open(f"{name}.jsonl") as file:
        while rows := decoder.decode_lines(file.read(BATCH_BYTES) + file.readline()):
            for at, convert in converters.items():
                for row in rows:
                    row[at] = convert(row[at])
            _insert(f"{connection.ops.quote_name(name)} ({columns})", rows)
            count += len(rows)
    if count != stored.rows:
        raise BadZipFile(f"{name} has {count} rows of {stored.rows}")
    if stored.last_id:
        set_last_id(table, stored.last_id)


def _insert(into: str, rows: list[list[Any]]) -> None:
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {into} VALUES ({', '.join(['%s'] * len(rows[0]))})", rows)


def _converter(field: "models.Field[Any, Any]") -> Callable[[Any], Any] | None:
    """From a value as the file has it to what the database takes, if they differ."""
    if isinstance(field.target_field if isinstance(field, models.ForeignKey) else field, AS_THEY_ARE):
        return None
    if isinstance(field, models.DateTimeField):  # Both databases take this text, and work in UTC.
        return lambda text: text and text.replace("T", " ").removesuffix("Z")
    return lambda value: field.get_db_prep_save(field.to_python(value), connection)
