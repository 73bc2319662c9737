import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("courseapp", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="score",
            name="lesson",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="scores",
                to="courseapp.lesson",
            ),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(
                fields=["lesson", "question", "attempts", "solved", "points", "enrolment"],
                name="alike_scores",
            ),
        ),
    ]
