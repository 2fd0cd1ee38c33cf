from django.conf import settings
from django.db import migrations, models

import cies_app.storage


class Migration(migrations.Migration):
    dependencies = [
        ("cies_app", "0020_kept_ticks"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="comment",
            options={"ordering": [models.OrderBy(models.F("seconds"), nulls_first=True), "pk"]},
        ),
        migrations.AddField(
            model_name="comment",
            name="recording",
            field=cies_app.storage.PrivateFileField(blank=True, max_length=255, upload_to=""),
        ),
        migrations.AddField(
            model_name="comment",
            name="recording_size",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="comment",
            name="transcript",
            field=models.CharField(
                blank=True,
                choices=[
                    ("pending", "The transcript is being written."),
                    ("automatic", "Automatic transcript, which may have mistakes"),
                    ("corrected", "Transcript, corrected by the teacher"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="comment",
            name="voice",
            field=models.CharField(
                blank=True,
                choices=[
                    ("preparing", "This spoken comment is being prepared for playing."),
                    ("ready", "Spoken comment"),
                    ("unusable", "This spoken comment could not be used."),
                    (
                        "deleted",
                        "The spoken comment was deleted at the end of its retention period.",
                    ),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="comment",
            name="seconds",
            field=models.FloatField(blank=True, null=True),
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
                    ("learn", "Learning from ticks"),
                    ("read_ticks", "Reading of ticked passages"),
                    ("topic", "Comparison with a new title"),
                    ("comment_copy", "Playback copy of a spoken comment"),
                    ("transcribe", "Transcript of a spoken comment"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="comment",
            index=models.Index(
                condition=models.Q(("recording_size__gt", 0)),
                fields=["submission", "recording_size"],
                name="cies_spoken_comments",
            ),
        ),
    ]
