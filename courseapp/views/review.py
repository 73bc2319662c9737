"""The review queue: keys that look wrong, and students' disputes."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from courseapp.errors import Refusal
from courseapp.forms.disputes import DisputeForm, ReplyForm
from courseapp.grading.score import Standing
from courseapp.grading.types import Outcome
from courseapp.models.enrolments import Role
from courseapp.models.questions import Question
from courseapp.services import corrections, disputes
from courseapp.services.enrolments import member
from courseapp.services.statistics import ClassResults, questions_of
from courseapp.services.submissions import variant_for
from courseapp.views.access import Request, readable_question
from courseapp.views.lists import page_of
from courseapp.views.questions import staff_question

GROUPS = 20
_NOT_FOR_THE_KEY = {
    Outcome.TOO_PRECISE: "was turned down for its decimals, at no cost. To take it, change the rounding.",
    Outcome.WRONG_UNIT: "was turned down as a proportion, at no cost. The question asks for a percentage.",
}


def review(request: Request, course: str) -> HttpResponse:
    enrolment = member(request.user, course, Role.ASSISTANT)
    questions = list(questions_of(enrolment.course))
    doubts = ClassResults(enrolment.course).suspicions(questions)
    context = {
        "enrolment": enrolment,
        "flagged": [(each, doubts[each.pk]) for each in questions if each.pk in doubts],
        "failed": [each for each in questions if each.key_error],
        "groups": page_of(request, disputes.open_groups(enrolment.course), GROUPS),
        "unapplied": enrolment.course.changes.filter(applied=None).defer("texts").order_by("-pk")[:GROUPS],
    }
    return render(request, "teaching/review.html", context)


@require_POST
def accept_too(request: Request, course: str, question: int) -> HttpResponse:
    """Straight from an answer that students gave to the preview of accepting it."""
    _, shown = staff_question(request, course, question, Role.INSTRUCTOR)
    values = [value.replace("\r", "") for value in request.POST.getlist("value")]
    answers = list(zip(request.POST.getlist("variant"), values, strict=False))
    revision = shown.current.grading
    verdicts = [revision.verdict(value, variant) for variant, value in answers]
    if not answers or not all(verdict.value for verdict in verdicts):
        raise Refusal("That isn't an answer to this question as it now stands.")
    for verdict in verdicts:
        if verdict.outcome in _NOT_FOR_THE_KEY:
            raise Refusal(f"{verdict.value} {_NOT_FOR_THE_KEY[verdict.outcome]}")
    summary = f"accept {corrections.in_words(shown, values)} too"
    return redirect(corrections.correct(shown, request.user, summary, corrections.accepting(shown, answers)))


@require_POST
def clear_flag(request: Request, course: str, question: int) -> HttpResponse:
    _, shown = staff_question(request, course, question, Role.INSTRUCTOR)
    Question.objects.filter(pk=shown.pk).update(cleared=shown.current.number)
    messages.success(request, "That key won't be flagged again unless it changes.")
    return redirect("review", course)


@require_POST
def reply(request: Request, course: str) -> HttpResponse:
    enrolment = member(request.user, course, Role.ASSISTANT)
    form = ReplyForm(request.POST)
    if not form.is_valid():
        raise Refusal("A reply needs some text, of at most 2,000 characters.")
    sent = disputes.reply(
        enrolment.course, form.cleaned_data["disputes"], request.user, form.cleaned_data["text"]
    )
    messages.success(request, f"Your reply went to {sent} student{pluralize(sent)}.")
    return redirect("review", course)


def dispute(request: Request, course: str, question: int) -> HttpResponse:
    enrolment = member(request.user, course)
    # A reply can still be read after its question has been withdrawn or hidden.
    earlier = enrolment.disputes.filter(question=question).first()
    shown = earlier.question if earlier else readable_question(enrolment, question)
    score = enrolment.scores.filter(question=shown).first()
    standing = score.standing if score else Standing()
    variant = variant_for(enrolment, shown, standing)
    is_open = enrolment.may_read(shown.lesson) and not shown.removed
    values = disputes.disputable(enrolment, shown, standing) if is_open else {}
    form = DisputeForm(shown, values, request.POST or None)
    if form.is_valid():
        enrolment.disputes.create(question=shown, variant=variant, **form.cleaned_data)
        messages.success(request, "Your dispute has gone to the course's staff. Their reply will show here.")
        return redirect("dispute", course, question)
    own = enrolment.disputes.filter(question=shown)
    own.exclude(replied=None).update(reply_seen=True)
    context = {
        "enrolment": enrolment,
        "question": shown,
        "prompt": shown.wording.prompts[variant].html if is_open else "",
        "form": form if values else None,
        "disputes": own.select_related("question").order_by("pk"),
    }
    return render(request, "lessons/dispute.html", context)
