"""After an upgrade, finding the keys that the new engine would move. Those go through the preview."""

from courseapp.models.courses import Course
from courseapp.models.jobs import Job
from courseapp.models.questions import Question
from courseapp.services.changes import propose
from courseapp.services.jobs import IDLE, job_kind
from courseapp.services.keys import computed_again
from courseapp.services.statistics import questions_of
from engine import VERSION
from engine.errors import EngineError
from engine.progress import steps


def request_rechecks() -> None:
    older = Question.objects.exclude(key__engine__in=["", VERSION])
    for course in Course.objects.filter(pk__in=older.values("lesson__course")):
        recheck_job.request(
            {"course": course.pk, "engine": VERSION}, f"Recheck of {course.title}", course=course
        )


@job_kind("recheck", priority=IDLE)
def recheck_job(job: Job) -> list[int]:
    if job.course is None:
        return []
    older = list(questions_of(job.course).exclude(key__engine__in=["", VERSION]))
    moved = [question.pk for question in steps(older) if _moves(question)]
    if not job.course.changes.filter(applied=None, author=None, summary=_summary()).exists():
        propose(job.course, None, _summary(), recompute=moved)
    return moved


def _summary() -> str:
    return f"Keys and figures from engine {VERSION}"


def _moves(question: Question) -> bool:
    key = question.current
    try:
        return bool(computed_again(key)["keys"] != key.keys)
    except EngineError:
        return False  # The key that students were graded against stands.
