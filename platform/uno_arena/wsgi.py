"""The site as a WSGI application."""

import os
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "uno_arena.settings")

application = get_wsgi_application()
# Django would import the views at the first request, and so once in each of gunicorn's processes.
import_module(settings.ROOT_URLCONF)
