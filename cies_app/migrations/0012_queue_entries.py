import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("cies_app", "0011_sent_forms")]

    operations = [
        migrations.RenameModel("Standing", "QueueEntry"),
        migrations.AlterField(
            model_name="queueentry",
            name="submission",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.DO_NOTHING,
                primary_key=True,
                related_name="queue_entry",
                serialize=False,
                to="cies_app.submission",
            ),
        ),
    ]
