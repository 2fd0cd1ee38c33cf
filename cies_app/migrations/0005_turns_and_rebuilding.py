import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cies_app", "0004_hidden_assignments_and_approved_comments"),
    ]

    operations = [
        # Its rows say only which unit went last, and name no course.
        migrations.DeleteModel(name="Turn"),
        migrations.AddField(
            model_name="notice",
            name="error",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="submission",
            name="features_version",
            field=models.CharField(blank=True, max_length=20),
        ),
        migrations.AddField(
            model_name="submission",
            name="playback_size",
            field=models.PositiveBigIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("preview", "Quick check"),
                    ("analyse", "Analysis"),
                    ("playback", "Playback copy"),
                    ("rescore", "New score"),
                    ("train", "Training"),
                    ("rebuild", "Repeated analysis"),
                    ("picture_block", "Picture block"),
                    ("sound_block", "Sound block"),
                    ("gather", "Gathering of blocks"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="stage",
            field=models.CharField(
                blank=True,
                choices=[
                    ("preparing_models", "Preparing the models"),
                    ("models_unavailable", "Waiting until the models can be fetched"),
                    ("disk_full", "Waiting for room on the site's disk"),
                ],
                max_length=50,
            ),
        ),
        migrations.AlterField(
            model_name="worker",
            name="stage",
            field=models.CharField(
                blank=True,
                choices=[
                    ("preparing_models", "Preparing the models"),
                    ("models_unavailable", "Waiting until the models can be fetched"),
                    ("disk_full", "Waiting for room on the site's disk"),
                ],
                max_length=50,
            ),
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("queue", models.CharField(max_length=40)),
                ("taken_at", models.DateTimeField()),
                (
                    "course",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="cies_app.course",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="cies_app.teachingunit",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["unit", "queue", "taken_at"], name="cies_last_turn")
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("course", "queue"), name="cies_one_turn")
                ],
            },
        ),
    ]
