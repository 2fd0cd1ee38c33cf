from django.conf import settings
from django.db import migrations, models

CASCADE, SET_NULL = models.CASCADE, models.SET_NULL
USER = settings.AUTH_USER_MODEL


def _key() -> tuple[str, "models.BigAutoField[int, int]"]:
    return "id", models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


class Migration(migrations.Migration):
    dependencies = [
        ("cies_app", "0007_withdrawals"),
        migrations.swappable_dependency(USER),
    ]

    operations = [
        migrations.AddField(
            "course", "archived", models.BooleanField(default=False, verbose_name="archived")
        ),
        migrations.AddField("invitation", "seed", models.CharField(blank=True, max_length=64)),
        migrations.AddField(
            "invitation",
            "unit",
            models.ForeignKey("cies_app.teachingunit", CASCADE, null=True, related_name="+"),
        ),
        migrations.AlterField(
            "invitation",
            "invited_by",
            models.ForeignKey(USER, SET_NULL, null=True, related_name="+"),
        ),
        migrations.CreateModel(
            "UnconfirmedAddress",
            [_key(), ("user", models.OneToOneField(USER, CASCADE, related_name="+"))],
        ),
        migrations.CreateModel(
            "AccountRequest",
            [
                _key(),
                ("course", models.ForeignKey("cies_app.course", CASCADE, related_name="+")),
                (
                    "role",
                    models.CharField(
                        choices=[("student", "Student"), ("teacher", "Teacher")], max_length=20
                    ),
                ),
                ("requested_by", models.ForeignKey(USER, SET_NULL, null=True, related_name="+")),
                ("login", models.CharField(max_length=254)),
                ("name", models.TextField(blank=True)),
                ("family_name", models.TextField(blank=True)),
                ("email", models.TextField(blank=True)),
                ("student_id", models.CharField(blank=True, max_length=64)),
            ],
            {
                "constraints": [
                    models.UniqueConstraint(fields=("course", "login"), name="cies_one_request")
                ]
            },
        ),
        migrations.CreateModel(
            "StudentId",
            [
                _key(),
                ("course", models.ForeignKey("cies_app.course", CASCADE, related_name="+")),
                ("student", models.ForeignKey(USER, CASCADE, related_name="+")),
                ("value", models.CharField(max_length=64)),
            ],
            {
                "constraints": [
                    models.UniqueConstraint(fields=("course", "student"), name="cies_one_id")
                ]
            },
        ),
    ]
