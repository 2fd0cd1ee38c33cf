import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("cies_app", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ToolKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("private_pem", models.TextField()),
                ("public_pem", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Context",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("issuer", models.CharField(max_length=255)),
                ("client_id", models.CharField(max_length=255)),
                ("deployment_id", models.CharField(max_length=255)),
                ("key", models.CharField(max_length=255)),
                ("members_url", models.TextField(blank=True)),
                ("line_items_url", models.TextField(blank=True)),
                ("launched_at", models.DateTimeField()),
                ("synced_at", models.DateTimeField(null=True)),
                ("next_sync_at", models.DateTimeField(db_index=True, null=True)),
                (
                    "sync_trouble",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("unreachable", "The LMS cannot be reached."),
                            ("unregistered", "This LMS is no longer registered here."),
                            ("not_allowed", "The LMS does not let CIES use this service."),
                            ("not_found", "The LMS no longer has this course or activity."),
                            (
                                "refused",
                                "The LMS refused. The student may have left the course there.",
                            ),
                            ("garbled", "The answer of the LMS made no sense."),
                            ("no_column", "Add this assignment to the LMS as a graded activity."),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "course",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lti_context",
                        to="cies_app.course",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Activity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=255)),
                ("title", models.CharField(blank=True, max_length=200)),
                ("line_item_url", models.TextField(blank=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="cies_app.assignment",
                    ),
                ),
                (
                    "context",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="cies_lti.context",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Passback",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("version", models.PositiveIntegerField(default=0)),
                ("leased_until", models.DateTimeField(null=True)),
                ("stamped_at", models.DateTimeField(null=True)),
                ("arrived", models.JSONField(default=dict)),
                ("failures", models.PositiveIntegerField(default=0)),
                (
                    "trouble",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("unreachable", "The LMS cannot be reached."),
                            ("unregistered", "This LMS is no longer registered here."),
                            ("not_allowed", "The LMS does not let CIES use this service."),
                            ("not_found", "The LMS no longer has this course or activity."),
                            (
                                "refused",
                                "The LMS refused. The student may have left the course there.",
                            ),
                            ("garbled", "The answer of the LMS made no sense."),
                            ("no_column", "Add this assignment to the LMS as a graded activity."),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="cies_app.assignment",
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="context",
            constraint=models.UniqueConstraint(
                fields=("issuer", "client_id", "deployment_id", "key"), name="cies_lti_one_context"
            ),
        ),
        migrations.AddConstraint(
            model_name="activity",
            constraint=models.UniqueConstraint(
                fields=("context", "key"), name="cies_lti_one_activity"
            ),
        ),
        migrations.AddConstraint(
            model_name="passback",
            constraint=models.UniqueConstraint(
                fields=("assignment", "student"), name="cies_lti_one_passback"
            ),
        ),
    ]
