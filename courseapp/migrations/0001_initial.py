import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import courseapp.models.courses
import courseapp.models.league


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                ("email", models.EmailField(max_length=254, unique=True)),
                ("name", models.CharField(max_length=150)),
                ("time_zone", models.CharField(blank=True, max_length=64)),
                ("is_active", models.BooleanField(default=True)),
                ("is_admin", models.BooleanField(default=False)),
                ("is_teacher", models.BooleanField(default=False, verbose_name="may create courses")),
                ("joined", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Course",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=80, unique=True)),
                ("title", models.TextField()),
                ("description", models.TextField(blank=True)),
                ("source", models.TextField(blank=True, help_text="course.yaml")),
                ("published", models.BooleanField(default=False)),
                (
                    "joining",
                    models.CharField(
                        choices=[
                            ("open", "Anyone with an account"),
                            ("code", "Anyone with the code"),
                            ("roster", "Only those on the roster"),
                        ],
                        default="open",
                        max_length=10,
                        verbose_name="who may enrol",
                    ),
                ),
                ("code", models.CharField(default=courseapp.models.courses.joining_code, max_length=20)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                (
                    "late_penalty",
                    models.PositiveSmallIntegerField(
                        default=0,
                        validators=[django.core.validators.MaxValueValidator(100)],
                        verbose_name="percentage lost for each day late",
                    ),
                ),
                (
                    "late_days",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(366)],
                        verbose_name="days that late answers are taken",
                    ),
                ),
                (
                    "pass_mark",
                    models.PositiveSmallIntegerField(
                        default=70,
                        validators=[django.core.validators.MaxValueValidator(100)],
                        verbose_name="percentage that earns a statement of completion",
                    ),
                ),
                (
                    "past_errata",
                    models.JSONField(default=list, help_text="Corrections made before it was imported"),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="DatasetContent",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("arrays", models.BinaryField()),
                (
                    "arff",
                    models.BinaryField(
                        help_text="A bundled file as it was shipped, with its credits", null=True
                    ),
                ),
                ("rows", models.PositiveIntegerField()),
                ("attributes", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Installation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key_fingerprint", models.CharField(help_text="A hash of the secret key", max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=40)),
                (
                    "digest",
                    models.CharField(help_text="Equal requests share one job", max_length=64, unique=True),
                ),
                ("payload", models.JSONField()),
                ("label", models.TextField()),
                (
                    "lane",
                    models.CharField(
                        choices=[("grading", "Grading"), ("workbench", "Workbench")], max_length=10
                    ),
                ),
                ("priority", models.SmallIntegerField(help_text="The lowest runs first")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                (
                    "claim",
                    models.UUIDField(
                        help_text="Only the worker that holds this may finish the job", null=True
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("result", models.JSONField(null=True)),
                ("error", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("touched", models.DateTimeField(help_text="The worker's last sign of life", null=True)),
                (
                    "course",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="jobs",
                        to="courseapp.course",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="jobs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredResult",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("value", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Allowance",
            fields=[
                (
                    "owner",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
                ("starts", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Bench",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "origin",
                    models.CharField(help_text="The digest of the rows as they were opened", max_length=64),
                ),
                ("weka", models.CharField(max_length=3)),
                ("used", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="benches",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-used"],
            },
        ),
        migrations.CreateModel(
            name="Dataset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(help_text="As experiments name it, such as glass.arff", max_length=200),
                ),
                (
                    "visibility",
                    models.CharField(
                        choices=[("public", "Public"), ("course", "One course"), ("sealed", "Sealed")],
                        max_length=10,
                    ),
                ),
                ("source", models.TextField(blank=True)),
                ("licence", models.TextField(blank=True)),
                ("archived", models.BooleanField(default=False)),
                (
                    "course",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="datasets",
                        to="courseapp.course",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="DatasetVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "file",
                    models.BinaryField(
                        help_text="As it came in a course folder, to go back into one", null=True
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "steps",
                    models.JSONField(
                        default=list, help_text="How it was made from its parent or a file, in words"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "content",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="versions",
                        to="courseapp.datasetcontent",
                    ),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="courseapp.dataset",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="courseapp.datasetversion",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Enrolment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Student"), (2, "Assistant"), (3, "Instructor"), (4, "Visiting Admin")],
                        default=1,
                    ),
                ),
                (
                    "active",
                    models.BooleanField(default=True, help_text="Someone who is removed keeps their answers"),
                ),
                ("student_number", models.CharField(blank=True, max_length=64)),
                (
                    "extensions",
                    models.JSONField(blank=True, default=dict, help_text='Days by lesson id, or under "all"'),
                ),
                (
                    "posing",
                    models.BooleanField(
                        default=False, help_text="Staff who are viewing the course as a student"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="enrolments",
                        to="courseapp.course",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="enrolments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entrant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("alias", models.CharField(max_length=40)),
                ("alias_hidden", models.BooleanField(default=False)),
                ("draft", models.TextField(default="{}")),
                ("revision", models.PositiveIntegerField(default=0)),
                ("seconds", models.FloatField(default=0, help_text="Time spent building")),
                ("touched", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "passed_at",
                    models.DateTimeField(
                        help_text="When the first entry to reach the threshold came", null=True
                    ),
                ),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entrants",
                        to="courseapp.enrolment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("size", models.PositiveSmallIntegerField()),
                ("seconds", models.FloatField()),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("withdrawn", models.BooleanField(default=False)),
                ("hidden", models.BooleanField(default=False)),
                ("scored_on", models.CharField(blank=True, max_length=64)),
                ("correct", models.PositiveIntegerField(null=True)),
                ("total", models.PositiveIntegerField(default=0)),
                ("training_percent", models.FloatField(default=0)),
                ("final_scored_on", models.CharField(blank=True, max_length=64)),
                ("final_correct", models.PositiveIntegerField(default=0)),
                ("final_total", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("hits", models.BinaryField(default=b"")),
                ("final_hits", models.BinaryField(default=b"")),
                ("tree", models.TextField()),
                (
                    "report",
                    models.JSONField(
                        default=dict, help_text="The classes, the confusion matrix and the tree's plot"
                    ),
                ),
                (
                    "entrant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="courseapp.entrant",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="courseapp.job",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddField(
            model_name="entrant",
            name="best",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="courseapp.entry",
            ),
        ),
        migrations.AddField(
            model_name="entrant",
            name="chosen",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="courseapp.entry",
            ),
        ),
        migrations.AddField(
            model_name="entrant",
            name="finalist",
            field=models.ForeignKey(
                help_text="The chosen entry, or else the best",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="courseapp.entry",
            ),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("email", models.EmailField(db_index=True, max_length=254)),
                ("name", models.CharField(blank=True, max_length=150)),
                ("student_number", models.CharField(blank=True, max_length=64)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="courseapp.course",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Outcome",
            fields=[
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="outcome",
                        serialize=False,
                        to="courseapp.job",
                    ),
                ),
                ("headline", models.TextField()),
                ("size", models.PositiveBigIntegerField(help_text="Bytes, with the job's result")),
                ("arrays", models.BinaryField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="DatasetDraft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(help_text="The file's, or the parent's", max_length=200)),
                ("is_upload", models.BooleanField(default=False)),
                ("recipe", models.JSONField(default=dict)),
                (
                    "details",
                    models.JSONField(
                        default=dict, help_text="What was last typed into the form that publishes it"
                    ),
                ),
                ("preview", models.JSONField(help_text="What the last job to succeed made of it", null=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("first_rows", models.BinaryField(default=b"")),
                ("arrays", models.BinaryField(default=b"")),
                ("file", models.BinaryField(default=b"")),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dataset_drafts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "course",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="courseapp.course",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="courseapp.datasetversion",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="courseapp.job",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "summary",
                    models.TextField(help_text="What it does. Staff see this; it may give a key away"),
                ),
                ("reason", models.TextField(blank=True, help_text="Why. Students see this")),
                (
                    "texts",
                    models.JSONField(
                        default=dict, help_text="By file name, its text before and after; null if absent"
                    ),
                ),
                (
                    "pins",
                    models.JSONField(
                        default=dict, help_text="By dataset name, its version's id before and after"
                    ),
                ),
                (
                    "recompute",
                    models.JSONField(default=list, help_text="Questions whose key a newer engine moves"),
                ),
                ("keep_better", models.BooleanField(default=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("applied", models.DateTimeField(null=True)),
                (
                    "is_correction",
                    models.BooleanField(default=False, help_text="It moved a key that students had met"),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "undoes",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="undone_by",
                        to="courseapp.change",
                    ),
                ),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="courseapp.course",
                    ),
                ),
                (
                    "regrade",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="courseapp.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="KeyRevision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("marking", models.JSONField()),
                ("recipe", models.JSONField()),
                ("datasets", models.JSONField(help_text="The digest of each dataset that the recipe names")),
                ("keys", models.JSONField(null=True)),
                (
                    "engine",
                    models.CharField(
                        blank=True, help_text="The version that computed the keys", max_length=40
                    ),
                ),
                ("keeps", models.JSONField(default=list)),
                ("fresh_from", models.PositiveIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "change",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="revisions",
                        to="courseapp.change",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="courseapp.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="League",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slug",
                    models.TextField(
                        blank=True, help_text="Its id in the lesson's text, if it is declared there"
                    ),
                ),
                ("title", models.TextField()),
                ("class_name", models.TextField(blank=True)),
                (
                    "threshold",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "points",
                    models.FloatField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "daily_limit",
                    models.PositiveSmallIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                ("closes_at", models.DateTimeField(blank=True, null=True)),
                (
                    "removed",
                    models.BooleanField(
                        default=False, help_text="Gone from the text, and kept for its entries"
                    ),
                ),
                (
                    "seal_percent",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(99),
                        ],
                    ),
                ),
                ("seal_seed", models.BigIntegerField(default=courseapp.models.league.secret_seed)),
                ("final_in_text", models.BooleanField(default=False)),
                (
                    "references",
                    models.JSONField(default=dict, help_text="The reference schemes' scores, by basis"),
                ),
                (
                    "finished_on",
                    models.CharField(
                        blank=True, help_text="The basis of the final, once scored", max_length=64
                    ),
                ),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leagues",
                        to="courseapp.course",
                    ),
                ),
                (
                    "final",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="courseapp.datasetversion",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="courseapp.job",
                    ),
                ),
                (
                    "test",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="courseapp.datasetversion",
                    ),
                ),
                (
                    "training",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="courseapp.datasetversion",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="entrant",
            name="league",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="entrants",
                to="courseapp.league",
            ),
        ),
        migrations.CreateModel(
            name="Lesson",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.TextField(help_text="The file's stem")),
                ("position", models.PositiveIntegerField(default=0)),
                ("title", models.TextField()),
                ("unit", models.TextField(blank=True)),
                ("video", models.TextField(blank=True)),
                ("source", models.TextField()),
                ("page", models.JSONField(default=dict)),
                (
                    "has_figures",
                    models.BooleanField(default=False, help_text="Its page has every figure filled in"),
                ),
                (
                    "points",
                    models.FloatField(default=0, help_text="What its questions and leagues are worth"),
                ),
                ("draft", models.BooleanField(default=False)),
                (
                    "removed",
                    models.BooleanField(
                        default=False, help_text="Gone from the text, and kept for its answers"
                    ),
                ),
                ("release_at", models.DateTimeField(blank=True, null=True)),
                ("due_at", models.DateTimeField(blank=True, null=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lessons",
                        to="courseapp.course",
                    ),
                ),
                (
                    "figures_job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="courseapp.job",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.AddField(
            model_name="league",
            name="lesson",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="leagues",
                to="courseapp.lesson",
            ),
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("before", models.FloatField()),
                ("after", models.FloatField()),
                ("kept", models.BooleanField(help_text="The score would have fallen, and was kept")),
                ("attempts_returned", models.PositiveIntegerField()),
                ("seen", models.BooleanField(default=False)),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="courseapp.enrolment",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="courseapp.keyrevision",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OwnFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "file",
                    models.BinaryField(help_text="Kept so that it can be read again with other choices"),
                ),
                ("size", models.PositiveBigIntegerField(help_text="Bytes that count towards the quota")),
                ("choices", models.JSONField(default=dict)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "content",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="own_files",
                        to="courseapp.datasetcontent",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="own_files",
                        to="courseapp.job",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="own_files",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Pin",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pins",
                        to="courseapp.course",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="pins",
                        to="courseapp.datasetversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.TextField()),
                ("position", models.PositiveIntegerField(default=0)),
                ("text", models.JSONField(default=dict)),
                (
                    "near_misses",
                    models.JSONField(default=dict, help_text="By variant and answer, the cause and its hint"),
                ),
                (
                    "cleared",
                    models.PositiveIntegerField(
                        default=0, help_text="The revision that staff last found to be right"
                    ),
                ),
                (
                    "removed",
                    models.BooleanField(
                        default=False, help_text="Gone from the text, and kept for its answers"
                    ),
                ),
                (
                    "diagnosis_job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="courseapp.job",
                    ),
                ),
                (
                    "key",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="courseapp.keyrevision",
                    ),
                ),
                (
                    "lesson",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="courseapp.lesson",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="keyrevision",
            name="question",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="revisions", to="courseapp.question"
            ),
        ),
        migrations.CreateModel(
            name="Dispute",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("variant", models.TextField(blank=True)),
                (
                    "value",
                    models.TextField(
                        help_text="The answer in its one spelling, by which disputes are grouped"
                    ),
                ),
                ("message", models.TextField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("reply", models.TextField(blank=True)),
                ("replied", models.DateTimeField(null=True)),
                ("reply_seen", models.BooleanField(default=False)),
                (
                    "replier",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="disputes",
                        to="courseapp.enrolment",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="disputes",
                        to="courseapp.question",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("points", models.FloatField()),
                ("solved", models.BooleanField(default=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("detail", models.TextField(default="{}", help_text="The standing, as JSON")),
                (
                    "enrolment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="courseapp.enrolment",
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="courseapp.league",
                    ),
                ),
                (
                    "lesson",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="courseapp.lesson",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="courseapp.question",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Statement",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "name",
                    models.CharField(
                        help_text="As first issued: renaming the account doesn't pass it on", max_length=150
                    ),
                ),
                ("course_title", models.TextField()),
                ("percent", models.FloatField()),
                ("issued", models.DateTimeField(auto_now_add=True)),
                (
                    "enrolment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="courseapp.enrolment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.TextField(blank=True)),
                (
                    "base",
                    models.CharField(
                        help_text="The digest of the rows that `filters` start from", max_length=64
                    ),
                ),
                ("filters", models.JSONField(default=list)),
                ("class_name", models.TextField(blank=True, help_text="Blank for the last attribute")),
                (
                    "bench",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="courseapp.bench",
                    ),
                ),
                (
                    "content",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="steps",
                        to="courseapp.datasetcontent",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="steps",
                        to="courseapp.job",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.UUIDField(default=uuid.uuid4, unique=True)),
                (
                    "panel",
                    models.CharField(
                        choices=[
                            ("classify", "Classify"),
                            ("repeat", "Repeat"),
                            ("compare", "Compare"),
                            ("boundary", "Boundaries"),
                            ("select", "Select attributes"),
                            ("cluster", "Cluster"),
                            ("associate", "Associate"),
                        ],
                        max_length=10,
                    ),
                ),
                ("title", models.TextField()),
                ("facts", models.JSONField(help_text="What was run, as pairs of a name and a value")),
                ("typed", models.JSONField(help_text="The panel's fields, to fill them in again")),
                (
                    "origins",
                    models.JSONField(help_text="The digests of the datasets that a reader must be allowed"),
                ),
                ("cancelled", models.BooleanField(default=False)),
                ("started", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "bench",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="runs",
                        to="courseapp.bench",
                    ),
                ),
                ("inputs", models.ManyToManyField(related_name="runs", to="courseapp.datasetcontent")),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="courseapp.job"
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "step",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="runs",
                        to="courseapp.step",
                    ),
                ),
            ],
            options={
                "ordering": ["-started"],
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("variant", models.TextField(blank=True)),
                (
                    "revision",
                    models.PositiveIntegerField(
                        help_text="The number of the key's revision in force at the time"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="submissions",
                        to="courseapp.enrolment",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="submissions",
                        to="courseapp.question",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="dataset",
            constraint=models.UniqueConstraint(
                fields=("course", "name"), name="one_dataset_a_name_in_a_course"
            ),
        ),
        migrations.AddConstraint(
            model_name="dataset",
            constraint=models.UniqueConstraint(
                condition=models.Q(("course", None)),
                fields=("name",),
                name="one_dataset_a_name_in_the_library",
            ),
        ),
        migrations.AddConstraint(
            model_name="datasetversion",
            constraint=models.UniqueConstraint(fields=("dataset", "number"), name="one_version_a_number"),
        ),
        migrations.AddConstraint(
            model_name="enrolment",
            constraint=models.UniqueConstraint(fields=("course", "user"), name="one_enrolment_a_user"),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.UniqueConstraint(fields=("course", "email"), name="one_invitation_an_address"),
        ),
        migrations.AddField(
            model_name="outcome",
            name="tested",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="outcomes",
                to="courseapp.datasetcontent",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["state", "lane", "priority", "id"], name="next_job"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("entrant", "number"), name="one_entry_a_number"),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.UniqueConstraint(fields=("league", "enrolment"), name="one_entrant_a_person"),
        ),
        migrations.AddConstraint(
            model_name="lesson",
            constraint=models.UniqueConstraint(fields=("course", "slug"), name="one_lesson_a_slug"),
        ),
        migrations.AddConstraint(
            model_name="notice",
            constraint=models.UniqueConstraint(
                fields=("revision", "enrolment"), name="one_notice_a_revision"
            ),
        ),
        migrations.AddConstraint(
            model_name="pin",
            constraint=models.UniqueConstraint(fields=("course", "name"), name="one_pin_a_name"),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(fields=("lesson", "slug"), name="one_question_a_slug"),
        ),
        migrations.AddConstraint(
            model_name="keyrevision",
            constraint=models.UniqueConstraint(fields=("question", "number"), name="one_revision_a_number"),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(fields=["enrolment", "lesson", "points"], name="lesson_totals"),
        ),
        migrations.AddConstraint(
            model_name="score",
            constraint=models.UniqueConstraint(fields=("question", "enrolment"), name="one_score_a_question"),
        ),
        migrations.AddConstraint(
            model_name="score",
            constraint=models.UniqueConstraint(fields=("league", "enrolment"), name="one_score_a_league"),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(fields=["question", "enrolment"], name="answers_to_a_question"),
        ),
    ]
