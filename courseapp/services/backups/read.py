"""Restoring a backup into an empty site. Its rows go in together or not at all."""

import io
import zlib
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
AS_THEY_ARE = (
    models.IntegerField,
    models.FloatField,
    models.BooleanField,
    models.CharField,
    models.TextField,
)
TOO_NEW = "A later release of Tenfold made this backup. Upgrade Tenfold here first."
NOT_EMPTY = "This site isn't empty. Restore into a new TENFOLD_HOME or database, before its first start."


def restore(path: Path) -> Manifest:
    try:
        with ZipFile(path) as zipped, one_at_a_time():
            manifest = _manifest(zipped)
            tables = _build_tables(manifest)
            with transaction.atomic():
                for name, table in tables.items():
                    _fill(table, manifest.tables[name], zipped)
            call_command("migrate", verbosity=0, interactive=False)
    except (BadZipFile, zlib.error, EOFError, KeyError, msgspec.DecodeError) as error:
        raise Refusal(f"{path} is damaged, or isn't a Tenfold backup ({error}).") from error
    except (DataError, IntegrityError) as error:
        raise Refusal(f"The database refused a row, so nothing was restored: {error}") from error
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")  # Or its first queries are planned for empty tables.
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


def _fill(table: Table, stored: Stored, zipped: ZipFile) -> None:
    """By SQL, since saving a model would give `auto_now_add` fields today's date."""
    fields, name = [fields_of(table)[column] for column in stored.columns], table._meta.db_table
    converted = [(at, field) for at, field in enumerate(fields) if not _goes_in_as_it_is(field)]
    columns = ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {connection.ops.quote_name(name)} ({columns}) VALUES ({places})"
    count = 0
    with io.BufferedReader(zipped.open(f"{name}.jsonl")) as file, connection.cursor() as cursor:  # type: ignore[type-var]
        while lines := file.readlines(BATCH_BYTES):
            rows = [msgspec.json.decode(line) for line in lines]
            for row in rows:
                for at, field in converted:
                    row[at] = field.get_db_prep_save(field.to_python(row[at]), cursor.db)
            cursor.executemany(insert, rows)
            count += len(rows)
    if count != stored.rows:
        raise BadZipFile(f"{name} has {count} rows of {stored.rows}")
    if stored.last_id:
        set_last_id(table, stored.last_id)


def _goes_in_as_it_is(field: "models.Field[Any, Any]") -> bool:
    return isinstance(field.target_field if isinstance(field, models.ForeignKey) else field, AS_THEY_ARE)
