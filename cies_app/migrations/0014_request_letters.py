from django.db import migrations, models

KINDS = (
    *("receipt", "flawed", "unusable", "requested", "released", "corrected"),
    *("appealed", "answered", "invited", "reset"),
)


class Migration(migrations.Migration):
    dependencies = [("cies_app", "0013_hidden_verdict_label")]

    operations = [
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.CharField(choices=[(each, each.title()) for each in KINDS], max_length=20),
        ),
    ]
