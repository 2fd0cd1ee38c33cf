import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("cies_app", "0022_row_levels")]

    operations = [
        migrations.AddField(
            model_name="course",
            name="marks_model",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="marked_courses",
                to="cies_app.coursemodel",
            ),
        ),
        migrations.AddField(
            model_name="coursemodel",
            name="marks_only",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="trainingrun",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("running", "Training"),
                    ("took_over", "Took over"),
                    ("offered", "Better, and left for a teacher to choose"),
                    ("not_better", "Not clearly better"),
                    ("marks_only", "Tested on marks and levels only"),
                    ("too_few", "Too few usable recordings"),
                    ("abandoned", "Dropped, as some of its grades were withdrawn"),
                    ("failed", "Failed"),
                ],
                default="running",
                max_length=20,
            ),
        ),
    ]
