"""The site's own accounts in the Django admin."""

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from cies_app.admin.base import ChangesOnlyForm, DiscreetDeletion
from cies_app.services.administration import erasure

admin.site.unregister(User)


class AccountForm(ChangesOnlyForm, UserChangeForm):  # type: ignore[type-arg]
    pass


@admin.register(User)
class AccountAdmin(DiscreetDeletion, auth_admin.UserAdmin):  # type: ignore[type-arg]
    form = AccountForm
    goes_with_it = _("All of their work and grades as a student, in every unit")

    def before_deletion(self, superuser: User, row: User) -> None:
        erasure.erase_everywhere(superuser, row)
