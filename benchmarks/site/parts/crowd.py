"""Two hundred students answering at once. Every acknowledged answer must be stored exactly once."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import quantiles

import httpx
from django.urls import reverse

from benchmarks.site.stage import Site
from courseapp.models.answers import Submission

STUDENTS = 200


def measure(site: Site) -> dict[str, object]:
    students = site.students[:STUDENTS]
    browsers = {each.pk: site.browser(each.user) for each in students}
    addresses = {each.pk: reverse("answer", args=[site.course.slug, each.pk]) for each in site.unanswered}

    def answer_all(student: int) -> list[tuple[tuple[int, int, str], bool, float]]:
        sent = []
        for question, address in addresses.items():
            text, start = f"{student % 40}.5", time.perf_counter()
            try:
                response = browsers[student].post(
                    address, data={"answer": text}, headers={"HX-Request": "true"}
                )
                acknowledged = response.status_code == 200
            except httpx.TransportError:
                acknowledged = False
            sent.append(((student, question, text), acknowledged, time.perf_counter() - start))
        return sent

    start = time.perf_counter()
    with ThreadPoolExecutor(len(students)) as pool:
        sent = [each for some in pool.map(answer_all, browsers) for each in some]
    elapsed = time.perf_counter() - start
    rows = Submission.objects.filter(enrolment__in=students, question__in=site.unanswered)
    stored = Counter(rows.values_list("enrolment_id", "question_id", "text"))
    return {
        "lost_answers": sum(acknowledged and stored[answer] != 1 for answer, acknowledged, _ in sent),
        "crowd_errors": sum(not acknowledged for _, acknowledged, _ in sent),
        "crowd_answers_per_second": round(len(sent) / elapsed),
        "crowd_p95_seconds": round(quantiles([taken for _, _, taken in sent], n=20)[-1], 2),
    }
