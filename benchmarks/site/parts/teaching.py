"""An instructor's pages, and a regrade by the real worker."""

import time
from functools import partial

from django.urls import reverse

from benchmarks.server import wait_for
from benchmarks.site.stage import Site, seconds
from courseapp.models.answers import Submission
from courseapp.models.jobs import Job
from courseapp.services import changes, corrections
from courseapp.services.plans import plan_for


def measure(site: Site) -> dict[str, object]:
    browser, slug = site.browser(site.instructor), site.course.slug

    def page(name: str, *args: object, **query: str) -> float:
        return seconds(partial(browser.get, reverse(name, args=[slug, *args]), params=query), 3)

    gradebook = {"page": page("gradebook", sort="-total"), "csv": page("gradebook_csv")}
    question = site.answered[0]
    change = corrections.correct(
        question, site.instructor, "benchmark", corrections.overriding(question, ["60"])
    )
    figures = {
        "stored_answers": Submission.objects.count(),
        "gradebook_seconds": max(gradebook.values()),
        "gradebook_page_seconds": gradebook["page"],
        "questions_seconds": page("questions"),
        "question_seconds": page("question", question.pk),
        "review_seconds": page("review"),
        "people_seconds": page("people"),
        "preview_seconds": page("change", change.pk),
    }
    token, start = plan_for(change).token, time.perf_counter()
    applied = changes.apply(change, token, reason="A benchmark.")
    (job,) = wait_for(lambda: list(Job.objects.filter(pk=applied.regrade_id or 0, state=Job.State.DONE)))
    return {**figures, "regrade_per_second": round(job.result["answers"] / (time.perf_counter() - start))}
