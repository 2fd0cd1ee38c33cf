from django.db import migrations

import cies_app.models.submissions
import cies_app.storage


class Migration(migrations.Migration):
    dependencies = [("cies_app", "0016_points")]

    operations = [
        migrations.AddField(
            model_name="submission",
            name="slide_pictures",
            field=cies_app.storage.PrivateFileField(
                blank=True, max_length=255, upload_to=cies_app.models.submissions.submission_path
            ),
        ),
    ]
