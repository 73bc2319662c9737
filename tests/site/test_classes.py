import csv
import io
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone
from openpyxl import Workbook

from courseapp.errors import Refusal
from courseapp.models.answers import Submission
from courseapp.models.courses import Course
from courseapp.models.enrolments import Role
from courseapp.services.enrolments import enrol, member
from courseapp.services.people import add_students, set_role
from courseapp.services.rosters import read_roster
from courseapp.services.schedule import grant_extension
from tests.site.world import client_for, make_user, run_pending

ROSTERS = {
    "plain": b"name,email\nStudent A,a@example.org\nStudent B,b@example.org\n",
    "excel in Europe": "\ufeffFirst name;Surname;E-Mail\r\nStudent;A;A@Example.org \r\n"
    ";;\r\nStudent;B;b@example.org\r\n".encode(),
    "title rows": b"Class list,\nSemester 1,\n,\nEmail address,Full name\n"
    b"a@example.org,Student A\nb@example.org,Student B",
    "unicode text": "Name\tEmail\nStudent A\ta@example.org\nStudent B\tb@example.org\n".encode("utf-16"),
    "no header": b"Student A,a@example.org\nStudent B,b@example.org\n",
    "addresses alone": b"a@example.org\n\nStudent B <b@example.org>\n",
}


def save_settings(world, due=None, **fields):
    usual = {"published": "on", "joining": "open", "time_zone": "UTC", "late_penalty": 0, "pass_mark": 70}
    dates = {f"{world.lesson.pk}-due_at": due or ""}
    response = client_for(world.instructor).post(world.url("course_settings"), {**usual, **dates, **fields})
    run_pending()
    return response


def ago(**span):
    return f"{timezone.now() - timedelta(**span):%Y-%m-%dT%H:%M}"


def upload(world, content):
    fields = {"upload": "1", "roster": SimpleUploadedFile("class.csv", content)}
    return client_for(world.instructor).post(world.url("people"), fields).context["report"]


@pytest.mark.parametrize("content", ROSTERS.values(), ids=ROSTERS)
def test_rosters_are_read_as_spreadsheets_save_them(content):
    assert [(each.email, each.problem) for each in read_roster(content)] == [
        ("a@example.org", ""),
        ("b@example.org", ""),
    ]


def test_a_roster_without_addresses_is_refused_with_the_cause():
    with pytest.raises(Refusal, match="email"):
        read_roster(b"name,number\nStudent A,1\n")


def test_a_roster_reports_what_it_skips_and_a_second_upload_adds_nobody(world):
    make_user("known")
    content = b"email,id\nstudent-1@example.org,1\nknown@example.org,007\n"
    content += b"new@example.org,3\nnonsense,4\nNEW@example.org,5\n"
    report = upload(world, content)
    assert (report.enrolled, report.invited, [entry.line for entry, _ in report.skipped]) == (1, 1, [2, 5, 6])
    assert world.course.enrolments.get(user__name="known").student_number == "007"
    again = upload(world, content)
    assert (again.enrolled, again.invited, len(again.skipped)) == (0, 0, 5)


def test_a_roster_course_takes_those_on_it_when_they_sign_up_and_nobody_else(world):
    save_settings(world, joining="roster")
    upload(world, b"new@example.org\n")
    assert "Small course" in client_for(make_user("new")).get("/").text
    client_for(make_user("stranger")).post(world.url("join"))
    assert set(world.course.enrolments.values_list("user__name", flat=True)) == {
        "instructor",
        "student-1",
        "new",
    }


def test_a_code_is_needed_and_may_be_typed_loosely(world):
    save_settings(world, joining="code")
    newcomer = make_user("newcomer")
    client_for(newcomer).post(world.url("join"), {"code": "wrong é"})
    assert not newcomer.enrolments.exists()
    client_for(newcomer).post(world.url("join"), {"code": f" {world.course.code.lower()} "})
    assert newcomer.enrolments.exists()


def test_the_last_instructor_stays(world):
    with pytest.raises(Refusal, match="at least one"):
        set_role(world.instructor.enrolments.get(), Role.STUDENT, active=True)


def test_an_extension_counts_calendar_days_across_a_change_of_clocks(world):
    save_settings(world, "2027-04-03T20:00", time_zone="Pacific/Auckland")
    assert world.lesson.due_at == datetime(2027, 4, 3, 20, tzinfo=ZoneInfo("Pacific/Auckland"))
    grant_extension(world.student.enrolments.get(), "all", 1, may_lower=False)
    assert member(world.student, "small").deadline(world.lesson).due == datetime(2027, 4, 4, 8, tzinfo=UTC)
    client = client_for(world.student)
    client.cookies["zone"] = "Europe%2FLondon"
    assert "4 Apr 2027, 09:00 BST" in client.get(world.url("course")).text


def test_lateness_costs_points_and_an_extension_gives_them_back(world):
    save_settings(world, ago(hours=30), late_penalty=10)
    assert float(world.answer(world.student, "accuracy", "64").standing.points) == 0.8
    address = world.url("student", world.student.enrolments.get().pk)
    client_for(world.instructor).post(address, {"lesson": world.lesson.pk, "days": 2})
    run_pending()
    assert world.score(world.student, "accuracy").points == 1


def test_an_earlier_due_date_lowers_no_score_until_that_is_agreed(world):
    world.answer(world.student, "accuracy", "64")
    assert "lowers the score of 1 student" in save_settings(world, ago(hours=1), late_penalty=50).text
    assert (world.lesson.due_at, world.score(world.student, "accuracy").points) == (None, 1)
    save_settings(world, ago(hours=1), late_penalty=50, may_lower="on")
    assert world.score(world.student, "accuracy").points == 0.5


def test_a_closed_lesson_takes_no_answer(world):
    save_settings(world, ago(hours=1), late_days=0)
    assert "closed" in world.answer(world.student, "accuracy", "64").refusal
    assert not Submission.objects.exists()


def test_a_lesson_is_out_of_reach_before_its_release(world):
    save_settings(world, **{f"{world.lesson.pk}-release_at": ago(days=-1)})
    student = client_for(world.student)
    assert student.get(world.url("lesson", world.lesson.slug)).status_code == 404
    assert student.post(world.url("answer", world.question("stated").pk), {"answer": "10"}).status_code == 404


def test_a_draft_course_is_hidden_from_students(world):
    Course.objects.update(published=False)
    assert client_for(world.student).get(world.url("course")).status_code == 404


def test_the_export_keeps_names_as_text_and_accents_intact(world):
    for number, name in enumerate(["=1+1", "Tester, Jr.", "Élève 1"]):
        user = world.enrolled(f"named-{number}")
        user.name = name
        user.save()
    content = client_for(world.assistant).get(world.url("gradebook_csv")).content
    assert content.startswith(b"\xef\xbb\xbf")
    names = {row[0] for row in csv.reader(io.StringIO(content.decode("utf-8-sig")))}
    assert names == {"Name", "'=1+1", "Tester, Jr.", "Élève 1", "student-1"}


def test_the_gradebook_sorts_and_searches(world):
    world.answer(world.classmate, "stated", "10")

    def names(**query):
        rows = client_for(world.instructor).get(world.url("gradebook"), query).context["rows"]
        return [row.student.name for row in rows]

    assert names() == names(sort="total") == ["student-1", "student-2"]
    assert names(sort="-total") == names(sort=f"-{world.lesson.pk}") == ["student-2", "student-1"]
    assert names(q="STUDENT-2") == ["student-2"]


def test_a_statement_is_for_those_who_pass_and_its_link_verifies_it(world):
    student = client_for(world.student)
    assert student.post(world.url("finish")).status_code == 400
    for slug, right in (("accuracy", "64"), ("stated", "10"), ("choice", "majority")):
        world.answer(world.student, slug, right)
    page = client_for(None).get(student.post(world.url("finish"))["Location"]).text
    assert "student-1" in page
    assert "100%" in page


def test_a_later_release_takes_no_points_out_of_a_grade_until_that_is_agreed(world):
    world.answer(world.student, "accuracy", "64.3")
    later = {f"{world.lesson.pk}-release_at": ago(days=-7)}
    assert "would no longer be open" in save_settings(world, **later).text
    assert world.lesson.is_released
    save_settings(world, may_lower="on", **later)
    assert not world.lesson.is_released


def test_a_roster_may_be_a_workbook():
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Class")
    for row in (["Class list"], [], ["Student ID", "Name", "Email"], [1234567, "Student A", "A@example.org"]):
        sheet.append(row)
    book.save(saved)
    assert read_roster(saved.getvalue()) == [(4, "a@example.org", "Student A", "1234567", "")]


def test_a_rosters_names_and_numbers_are_tidied():
    (entry,) = read_roster('ID,Name,Email\n1001.0,"Student\u00a0\nA",a@example.org\n'.encode())
    assert (entry.name, entry.number) == ("Student A", "1001")


@pytest.mark.django_db(transaction=True)
def test_students_may_enrol_while_a_roster_that_lists_them_goes_in():
    course = Course.objects.create(slug="open", title="Open course", published=True)
    users = [make_user(f"student-{number}") for number in range(30)]
    roster = read_roster("\n".join(user.email for user in users).encode())
    tasks = [partial(enrol, user, course) for user in users]
    tasks.insert(10, partial(add_students, course, roster))

    def run(task):
        try:
            task()
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(run, tasks))
    assert course.enrolments.count() == 30


def test_an_unconfirmed_address_on_the_roster_waits_until_it_is_let_in(world):
    real, doubtful, stranger = (make_user(name, confirmed=False) for name in ("real", "doubtful", "stranger"))
    assert upload(world, b"email,id\nreal@example.org,7\ndoubtful@example.org,8\n").invited == 2
    staff = client_for(world.instructor)
    assert list(staff.get(world.url("people")).context["waiting"]) == [doubtful, real]
    staff.post(world.url("let_in"), {"user": [real.pk, stranger.pk, "x"]})
    assert real.enrolments.get().student_number == "7"
    assert not world.course.enrolments.filter(user__in=[doubtful, stranger]).exists()


def test_an_unconfirmed_account_becomes_staff_only_when_vouched_for(world):
    user, staff = make_user("colleague", confirmed=False), client_for(world.instructor)
    fields = {"email": user.email, "role": Role.ASSISTANT}
    assert "check that it is theirs" in staff.post(world.url("people"), fields).text
    assert not user.enrolments.exists()
    staff.post(world.url("people"), {**fields, "vouched": "on"})
    assert user.enrolments.get().is_staff


def test_a_roster_numbers_those_who_enrolled_themselves_and_can_be_searched(world):
    assert (
        upload(world, b"email,id\nstudent-1@example.org,41\nnew@example.org,42\nx@example.org,3").numbered
        == 1
    )
    assert world.student.enrolments.get().student_number == "41"
    found = client_for(world.instructor).get(world.url("people"), {"q": "42"}).context["invitations"]
    assert [each.email for each in found] == ["new@example.org"]


def test_a_student_number_that_a_spreadsheet_took_for_a_quantity_is_mended_or_refused():
    assert read_roster(b'Reg. no,Email\n"2,026,001",a@example.org\n')[0].number == "2026001"
    with pytest.raises(Refusal, match=r"line 2 was saved as 2\.02601E"):
        read_roster(b"ID,Email\n2.02601E+11,a@example.org\n")
