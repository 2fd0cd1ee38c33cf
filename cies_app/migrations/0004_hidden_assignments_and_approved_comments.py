from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cies_app", "0003_model_state"),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="hidden",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="comment",
            name="approved",
            field=models.BooleanField(default=False),
        ),
    ]
