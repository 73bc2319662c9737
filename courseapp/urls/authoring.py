from django.urls import path

from courseapp.views import authoring, editor

LESSON = "c/<slug:course>/edit/lessons/<str:lesson>"

urlpatterns = [
    path("courses/new", authoring.new_course, name="new_course"),
    path("c/<slug:course>/edit/", authoring.edit_course, name="edit_course"),
    path("c/<slug:course>/edit/import", authoring.import_course, name="import_course"),
    path("c/<slug:course>/edit/export", authoring.export_course, name="export_course"),
    path("c/<slug:course>/edit/copy", authoring.copy_course, name="copy_course"),
    path("c/<slug:course>/pose", authoring.pose, name="pose"),
    path("c/<slug:course>/edit/new-lesson", editor.new_lesson, name="new_lesson"),
    path(f"{LESSON}/", editor.edit_lesson, name="edit_lesson"),
    path(f"{LESSON}/preview", editor.preview_lesson, name="preview_lesson"),
    path(f"{LESSON}/write/<slug:kind>", editor.write_question, name="write_question"),
    path(f"{LESSON}/remove", editor.remove_lesson, name="remove_lesson"),
    path(f"{LESSON}/rename", editor.rename, name="rename_lesson"),
    path("c/<slug:course>/edit/delete", authoring.delete_course, name="delete_course"),
    path(f"{LESSON}/print", editor.print_lesson, name="print_lesson"),
]
