"""The page that shows what a change would do, before it is applied."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from courseapp.content.faults import CourseError
from courseapp.errors import Refusal
from courseapp.forms.changes import ApplyForm
from courseapp.models.changes import Change
from courseapp.models.enrolments import Enrolment
from courseapp.models.jobs import Job
from courseapp.models.questions import Question
from courseapp.services import jobs, previews, rewording
from courseapp.services.plans import Plan, plan_for
from courseapp.services.previews import Impact
from courseapp.services.revisions import trial_for
from courseapp.views.access import Request


def preview_page(
    request: Request, enrolment: Enrolment, shown: Change, form: ApplyForm | None = None
) -> HttpResponse:
    context = {"enrolment": enrolment, "change": shown, "differences": previews.differences(shown)}
    try:
        plan = plan_for(shown)
        trials = {move.question: job for move in plan.live_moves if (job := trial_for(shown, move))}
        figures = previews.figures_for(shown, plan) if trials else []
        context["may_retry"] = any(job.error for job in trials.values())
        if any(job.is_pending for job in (*trials.values(), *figures)):
            for job in figures:
                jobs.hurry(job.pk)
            context["job"] = _as_one([*trials.values(), *figures])
        else:
            context |= _effects(shown, plan, trials)
            context["broken_figures"] = [job.error for job in figures if job.error]
            context["form"] = form or ApplyForm(initial={"reason": shown.reason})
    except (CourseError, Refusal) as error:
        context["obstacle"] = str(error)
    return render(request, "teaching/preview.html", context)


def _as_one(every: list[Job]) -> Job:
    """For a single progress bar."""
    has_begun = any(job.state != Job.State.QUEUED for job in every)
    progress = sum(job.progress if job.is_pending else 1 for job in every) / len(every)
    return Job(state=Job.State.RUNNING if has_begun else Job.State.QUEUED, progress=progress)


def _effects(shown: Change, plan: Plan, trials: dict[Question | None, Job]) -> dict[str, Any]:
    impacts = previews.impacts(shown, plan)
    found = {question: job.result["warnings"] for question, job in trials.items() if job.result}
    warnings = [
        (each.question, text)
        for each in impacts
        for text in dict.fromkeys([*found.get(each.question, ()), *each.warnings])
    ]
    return {
        "impacts": [each for each in impacts if not _changes_nothing(each)],
        "idle": [each.question for each in impacts if _changes_nothing(each)],
        "gainers": len({student.pk for each in impacts for student, _ in each.gains}),
        "losers": len({student.pk for each in impacts for student, _ in each.losses}),
        "warnings": warnings,
        "checks": rewording.before_applying(plan, impacts),
        "hidden": plan.hidden,
        "token": plan.token,
        "names_shown": max(20, 1000 // (len(impacts) or 1)),
    }


def _changes_nothing(impact: Impact) -> bool:
    before, after = impact.before, impact.after
    alike = (before.accepted, before.revision.marking) == (after.accepted, after.revision.marking)
    return alike and not (impact.gains or impact.losses or impact.attempts_returned)
