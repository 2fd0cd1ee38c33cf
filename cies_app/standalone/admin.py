"""The site's own accounts in the Django admin."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from cies_app.admin.base import ChangesOnlyForm, DiscreetDeletion
from cies_app.models import Enrolment
from cies_app.services.administration import erasure
from cies_app.services.enrolment.courses import require_other_teachers

admin.site.unregister(User)


class AccountForm(ChangesOnlyForm, UserChangeForm):
    def clean_is_active(self) -> bool:
        if not (active := self.cleaned_data["is_active"]) and "is_active" in self.changed_data:
            require_other_teachers(Enrolment.objects.filter(user=self.instance))
        return active


@admin.register(User)
class AccountAdmin(DiscreetDeletion, auth_admin.UserAdmin):
    form = AccountForm
    goes_with_it = _("All of their work and grades as a student, in every unit")

    def check_deletion(self, rows: Any) -> None:
        require_other_teachers(Enrolment.objects.filter(user__in=rows))

    def before_deletion(self, superuser: User, row: User) -> None:
        erasure.erase_everywhere(superuser, row)
