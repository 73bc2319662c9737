"""The one way that a course changes: propose, preview if scores are at stake, and apply."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.utils import timezone

from courseapp.errors import Refusal
from courseapp.models.changes import Change
from courseapp.models.courses import Course
from courseapp.models.datasets import DatasetVersion
from courseapp.models.users import User
from courseapp.services.locks import lock_course
from courseapp.services.merging import merged
from courseapp.services.plans import current_texts, plan_for
from courseapp.services.publishing import publish
from courseapp.services.regrades import request_regrade
from courseapp.services.revisions import trial_for


class OutOfDate(Refusal):
    def __init__(self) -> None:
        super().__init__("A key has changed since this preview was drawn. Check it again before applying.")


def propose(
    course: Course,
    author: User | None,
    summary: str,
    *,
    texts: Mapping[str, str | None] | None = None,
    edited_from: Mapping[str, str] | None = None,
    versions: Mapping[str, DatasetVersion] | None = None,
    recompute: Sequence[int] = (),
    reason: str = "",
    undoes: Change | None = None,
    always_preview: bool = False,
) -> Change:
    """Make the change at once if no student's score is at stake; if one is, it waits for `apply`.

    `texts` are files by name, None deleting one. `edited_from` has them as their editor first saw them,
    so that what others changed meanwhile is kept. `versions` moves datasets' pins. A text with faults
    raises `CourseError`, and nothing is stored.
    """
    course.refresh_from_db(fields=["source"])
    before = current_texts(course) if edited_from is None else edited_from
    pinned = dict(course.pins.values_list("name", "version_id"))
    change = Change(
        course=course,
        author=author,
        summary=summary,
        reason=reason,
        undoes=undoes,
        recompute=list(recompute),
        texts={
            name: [before.get(name), new] for name, new in (texts or {}).items() if new != before.get(name)
        },
        pins={
            name: [pinned.get(name), v.pk] for name, v in (versions or {}).items() if v.pk != pinned.get(name)
        },
    )
    with transaction.atomic():
        change.course = lock_course(course.pk)
        plan = plan_for(change)
        change.save()
        for move in plan.live_moves:
            trial_for(change, move)
        if not (plan.live_moves or plan.hidden or (always_preview and plan.moves)):
            change = apply(change, plan.token, reason=reason)
    course.refresh_from_db()
    return change


def propose_undo(change: Change, author: User) -> Change:
    if not change.can_be_undone:
        raise Refusal("There is nothing before this change to go back to.")
    course = Course.objects.get(pk=change.course_id)
    earlier = DatasetVersion.objects.in_bulk([old for old, _ in change.pins.values() if old])
    pinned, texts = dict(course.pins.values_list("name", "version_id")), current_texts(course)
    moved = {name: pair for name, pair in change.pins.items() if pair[0] and pinned.get(name) != pair[0]}
    for name, (old, new) in moved.items():
        if pinned.get(name) != new:
            raise Refusal(f"The course has since moved to another version of {name}. Undo that first.")
        if old not in earlier:
            raise Refusal(f"The earlier version of {name} has been deleted.")
    if not moved and all(
        merged(name, new, old, texts.get(name)) == texts.get(name)
        for name, (old, new) in change.texts.items()
    ):
        raise Refusal("Nothing of that change is left to undo.")
    return propose(
        course,
        author,
        f"Undo: {change.summary}",
        texts={name: old for name, (old, _) in change.texts.items()},
        edited_from={name: new for name, (_, new) in change.texts.items() if new is not None},
        versions={name: earlier[old] for name, (old, _) in moved.items()},
        undoes=change,
        always_preview=True,
    )


@transaction.atomic
def apply(
    change: Change, token: str, *, reason: str = "", keep_better: bool = True, by: User | None = None
) -> Change:
    """`token` is that of the plan that was previewed. Applying a change again does nothing."""
    course = lock_course(change.course.pk)
    if (stored := course.changes.filter(pk=change.pk).first()) is None:
        raise Refusal("Someone has just discarded this change, or applied the same one. See History.")
    change = stored
    if change.applied:
        return change
    plan = plan_for(change)
    if token != plan.token:
        raise OutOfDate
    if plan.live_moves and not reason.strip():
        raise Refusal("Give a reason. Students whose score changes will see it.")
    change.reason, change.keep_better, change.author = reason.strip(), keep_better, by or change.author
    change.applied, change.is_correction = timezone.now(), bool(plan.live_moves)
    publish(change, plan)
    moved = change.revisions.exclude(number=1, marking__status="graded").values_list("question_id", flat=True)
    if moved:
        change.regrade = request_regrade(course, list(moved), change_id=change.pk)
    change.save()
    course.changes.filter(
        applied=None, texts=change.texts, pins=change.pins, recompute=change.recompute
    ).delete()
    return change
