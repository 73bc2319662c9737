from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("courseapp", "0001_initial")]

    operations = [
        # Left to itself, Django would copy SQLite's largest table in order to drop one index.
        migrations.RunSQL(
            "DROP INDEX courseapp_score_lesson_id_a33c2430",
            "CREATE INDEX courseapp_score_lesson_id_a33c2430 ON courseapp_score (lesson_id)",
            state_operations=[
                migrations.AlterField(
                    "score",
                    "lesson",
                    models.ForeignKey(
                        "courseapp.lesson", models.CASCADE, related_name="scores", db_index=False
                    ),
                )
            ],
        ),
        migrations.AddIndex(
            "score",
            models.Index(
                fields=["lesson", "question", "attempts", "solved", "points", "enrolment"],
                name="alike_scores",
            ),
        ),
    ]
