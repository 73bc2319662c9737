from courseapp.models.answers import Notice
from courseapp.models.enrolments import Enrolment


def unseen_notices(enrolment: Enrolment) -> list[Notice]:
    """One about a lesson that isn't open waits until it is."""
    unseen = enrolment.notices.filter(seen=False).select_related(
        "revision__change", "revision__question__lesson"
    )
    heavy = (
        "revision__change__texts",
        "revision__question__lesson__source",
        "revision__question__lesson__page",
    )
    lessons = {notice: notice.revision.question.lesson for notice in unseen.defer(*heavy).order_by("pk")}
    return [notice for notice, lesson in lessons.items() if lesson.removed or enrolment.may_read(lesson)]
