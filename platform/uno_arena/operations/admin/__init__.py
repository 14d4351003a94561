"""Django's admin pages. Rows are read-only, and every change goes through an operation."""

from allauth.account import admin as _registers_addresses  # noqa: F401
from allauth.account.models import EmailAddress
from allauth.socialaccount import admin as _registers_identities  # noqa: F401
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib import admin
from django.contrib.auth import admin as _registers_groups  # noqa: F401
from django.contrib.auth.models import Group

from uno_arena.operations.admin import people, play

__all__ = ["people", "play"]

admin.site.site_header = admin.site.site_title = "Uno Arena admin"
admin.site.index_title = "Records"
admin.site.disable_action("delete_selected")
# Rights come from being an admin, an organiser or a league's staff, never from a group.
admin.site.unregister(Group)
# Allauth's pages would let an admin tie any identity to any account.
admin.site.unregister([EmailAddress, SocialAccount, SocialApp, SocialToken])
