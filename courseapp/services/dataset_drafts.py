"""An upload or a derived version, from the job that reads or filters it to its publication."""

from collections.abc import Iterator
from datetime import timedelta

import msgspec
import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from msgspec import Struct

from courseapp.errors import Refusal
from courseapp.models.datasets import Dataset, DatasetContent, DatasetVersion
from courseapp.models.jobs import Job
from courseapp.models.library import DatasetDraft
from courseapp.models.users import User
from courseapp.services import dataset_reports as reports
from courseapp.services import jobs, library
from courseapp.services.datasets import content_of, with_class
from courseapp.services.understanding import Understanding, understand, understanding_of
from engine.data import dataset as engine
from engine.data import limits
from engine.data.binary import from_bytes, to_bytes
from engine.data.edit import apply_edits
from engine.data.read import examine
from engine.data.reading import Choices, Doubt
from engine.data.text import shown
from engine.filters.base import Filter
from engine.schemes.parse import parse_scheme
from engine.spec import Edit

KEPT_FOR = timedelta(days=7)
MOST_DRAFTS = 30
FIRST_ROWS = 10


class Recipe(Struct, frozen=True, kw_only=True, omit_defaults=True):
    choices: Choices = Choices()
    edits: tuple[Edit, ...] = ()
    filters: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    class_name: str = ""
    """The last attribute, if there is none of this name."""


class Preview(Struct, frozen=True, kw_only=True):
    digest: str
    rows: int
    names: list[str]
    """In the order that they came in, before the class was moved to the end."""
    class_name: str
    left_out: tuple[str, ...] = ()
    found: Understanding | None
    health: list[str]
    changes: list[str]

    @property
    def kept(self) -> list[str]:
        return [name for name in self.names if name not in self.left_out]

    @property
    def doubts(self) -> list[Doubt]:
        """None about a column that is left out needs deciding."""
        return (
            [each for each in self.found.doubts if each.attribute not in self.left_out] if self.found else []
        )


def drafts_of(user: User) -> QuerySet[DatasetDraft]:
    drafts = user.dataset_drafts.select_related("job", "parent__dataset")
    return drafts.defer("first_rows", "arrays", "file", "parent__file")


def recipe_of(draft: DatasetDraft) -> Recipe:
    return msgspec.convert(draft.recipe, Recipe)


def preview_of(draft: DatasetDraft) -> Preview | None:
    return None if draft.preview is None else msgspec.convert(draft.preview, Preview)


@transaction.atomic
def start(draft: DatasetDraft, recipe: Recipe) -> DatasetDraft:
    DatasetDraft.objects.filter(created__lt=timezone.now() - KEPT_FOR).only("pk").delete()
    if draft.author.dataset_drafts.count() >= MOST_DRAFTS:
        raise Refusal(f"You have {MOST_DRAFTS} unpublished datasets. Publish or discard some first.")
    draft.save()
    revise(draft, recipe)
    return draft


@transaction.atomic
def revise(draft: DatasetDraft, recipe: Recipe) -> None:
    if draft.job:
        jobs.cancel(draft.job)
    label = f"{'Reading' if draft.is_upload else 'Deriving from'} {draft.name}"
    draft.recipe = msgspec.to_builtins(recipe)
    draft.job = draft_job.request({"draft": draft.pk}, label, again=True, owner=draft.author)
    draft.save(update_fields=["recipe", "details", "job"])


def discard(draft: DatasetDraft) -> None:
    if draft.job:
        jobs.cancel(draft.job)
    draft.delete()


@jobs.job_kind("dataset", lane=Job.Lane.WORKBENCH, priority=jobs.URGENT, seconds=900, megabytes=6000)
def draft_job(job: Job) -> None:
    current = DatasetDraft.objects.filter(pk=job.payload["draft"], job=job)
    draft = current.defer("arrays").first()
    if draft is None:
        return
    recipe, parent = recipe_of(draft), with_class(draft.parent.content_id) if draft.parent else None
    if parent is None or draft.is_upload:
        reading = examine(draft.name, bytes(draft.file), recipe.choices)
        data, found = reading.data, understanding_of(understand(reading, recipe.choices))
    else:
        data, found = _derived(parent, recipe), None
    names = [attribute.name for attribute in data.attributes]
    kept = [name for name in names if name not in recipe.left_out]
    if not kept:
        raise Refusal("Keep at least one attribute.")
    class_name = recipe.class_name if recipe.class_name in kept else kept[-1]
    data = library.class_last(data, class_name, recipe.left_out)
    content, classed = content_of(data), data.with_class(len(kept) - 1)
    preview = Preview(
        digest=content.digest,
        rows=len(data),
        names=names,
        class_name=class_name,
        left_out=tuple(name for name in names if name not in kept),
        found=found,
        health=reports.health(classed),
        changes=[] if parent is None else reports.changes(parent, classed),
    )
    first = to_bytes(data.take(np.arange(min(len(data), FIRST_ROWS))))
    current.update(arrays=content.arrays, first_rows=first, preview=msgspec.to_builtins(preview))


def _derived(data: engine.Dataset, recipe: Recipe) -> engine.Dataset:
    data = apply_edits(data, recipe.edits)
    for text in recipe.filters:
        data = parse_scheme(text, Filter).fit(data.with_class(len(data.attributes) - 1)).data
        limits.check_shape(len(data), len(data.attributes))
        if not data.attributes:
            raise Refusal(f"{text} leaves no attributes.")
    return data


def first_rows(draft: DatasetDraft) -> engine.Dataset:
    return from_bytes(draft.first_rows)


@transaction.atomic
def publish(draft: DatasetDraft, dataset: Dataset, digest: str) -> DatasetVersion:
    """`digest` is that of the preview that its author saw."""
    locked = drafts_of(draft.author).select_for_update(of=["self"]).filter(pk=draft.pk).first()
    if locked is None:
        raise Refusal("This has been published or discarded already.")
    preview = preview_of(locked)
    if preview is None or preview.digest != digest or not (locked.job and locked.job.is_done):
        raise Refusal("The preview has changed. Check it again before publishing.")
    if preview.doubts:
        raise Refusal("This file can be read in two ways. Decide each doubt before publishing.")
    content = DatasetContent(digest, locked.arrays, None, preview.rows, len(preview.kept))
    version = library.publish(dataset, content, list(steps_of(locked, preview)), draft.author, locked.parent)
    locked.delete()
    return version


def steps_of(draft: DatasetDraft, preview: Preview) -> Iterator[str]:
    recipe = recipe_of(draft)
    if draft.is_upload:
        yield from reading_steps(draft.name, recipe.choices)
    for edit in recipe.edits:
        value = "missing" if edit.value is None else shown(str(edit.value))
        rows = ", ".join(map(str, edit.rows))
        yield f"Set {shown(edit.attribute)} to {value} in row{'s' * (len(edit.rows) > 1)} {rows}."
    yield from (f"Filtered by {text}" for text in recipe.filters)
    if preview.left_out:
        yield f"Left out {len(preview.left_out)} of the file's {len(preview.names)} columns."
    if preview.class_name != preview.kept[-1]:
        yield class_step(preview.class_name)


def reading_steps(file_name: str, choices: Choices) -> Iterator[str]:
    yield f"Read from {file_name}" + (f", sheet {shown(choices.sheet)}." if choices.sheet else ".")
    yield from (f"Read {shown(name)} as {kind}." for name, kind in choices.types.items())


def class_step(name: str) -> str:
    return f"Made {shown(name)} the class, and so the last attribute."
