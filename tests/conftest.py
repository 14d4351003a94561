"""Every test can use the site's models. Those that ask for `db` get a database."""

import os

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
