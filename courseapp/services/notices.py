from courseapp.models.answers import Notice
from courseapp.models.enrolments import Enrolment


def unseen_notices(enrolment: Enrolment) -> list[Notice]:
    unseen = enrolment.notices.filter(seen=False).select_related(
        "revision__change", "revision__question__lesson"
    )
    heavy = (
        "revision__change__texts",
        "revision__question__lesson__source",
        "revision__question__lesson__page",
    )
    return list(unseen.defer(*heavy).order_by("pk"))
