from django.urls import path

from courseapp.views import changes, overview, questions, review

QUESTION = "c/<slug:course>/questions/<int:question>"
CHANGE = "c/<slug:course>/history/<int:change>"

urlpatterns = [
    path("c/<slug:course>/overview", overview.overview, name="overview"),
    path("c/<slug:course>/questions/", questions.questions, name="questions"),
    path("c/<slug:course>/questions/rounding", questions.course_rounding, name="course_rounding"),
    path(f"{QUESTION}/", questions.question, name="question"),
    path(f"{QUESTION}/retry", questions.retry_key, name="retry_key"),
    path(f"{QUESTION}/correct/<slug:way>", questions.correct, name="correct"),
    path(f"{QUESTION}/accept", review.accept_too, name="accept_too"),
    path(f"{QUESTION}/clear", review.clear_flag, name="clear_flag"),
    path("c/<slug:course>/review/", review.review, name="review"),
    path("c/<slug:course>/review/reply", review.reply, name="reply"),
    path("c/<slug:course>/q/<int:question>/dispute", review.dispute, name="dispute"),
    path("c/<slug:course>/history/", changes.history, name="history"),
    path(f"{CHANGE}/", changes.change, name="change"),
    path(f"{CHANGE}/apply", changes.apply, name="apply_change"),
    path(f"{CHANGE}/discard", changes.discard, name="discard_change"),
    path(f"{CHANGE}/undo", changes.undo, name="undo_change"),
    path(f"{CHANGE}/retry", changes.retry, name="retry_change"),
    path("c/<slug:course>/errata/", changes.errata, name="errata"),
]
