from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("cies_app", "0009_seat_invited_people")]

    operations = [
        migrations.AlterField(
            "invitation",
            "unit",
            models.ForeignKey("cies_app.teachingunit", models.CASCADE, related_name="+"),
        ),
        migrations.RemoveField("invitation", "mailable"),
        migrations.DeleteModel("Introduction"),
        migrations.DeleteModel("SeatOffer"),
    ]
