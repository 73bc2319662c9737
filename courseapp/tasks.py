from courseapp.celery import WAKE_UP, app
from courseapp.services import workers


@app.task(name=WAKE_UP)
def work(lane: str) -> None:
    workers.answer_wake_up(lane)
