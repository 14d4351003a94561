"""The site's own settings, with a temporary data folder. `DATABASE_URL` picks the database."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path
from unittest import mock

_data = Path(tempfile.mkdtemp(prefix="uno-arena-tests-"))
atexit.register(shutil.rmtree, _data, ignore_errors=True)

with mock.patch.dict(os.environ, UNO_ARENA_DATA=str(_data), REDIS_URL=""):
    from uno_arena.settings import *  # noqa: F403
    from uno_arena.settings import DATABASES

# Or a slow host would refuse what a quick one allows.
VISITOR_CPU_PERCENT = 1_000_000

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

_database = DATABASES["default"]
# Threads would keep the test database open, and it could not be dropped.
_database["CONN_MAX_AGE"] = 0
if _database["ENGINE"].endswith("sqlite3"):
    # On disk, so that threads lock it as the site's processes do.
    _database["TEST"] = {"NAME": str(_data / "test.sqlite3")}
    _database["OPTIONS"]["init_command"] += ";PRAGMA synchronous=OFF"
