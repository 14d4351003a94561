"""Starting a site: its settings, `manage.py` and `adduser`."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.live_site import LiveSite
from uno_arena.accounts.tokens import user_for_token
from uno_arena.environment import SETTINGS, SettingError, read_environment

MANAGE = Path(__file__).parents[2] / "manage.py"


def manage(folder, *words, **settings):
    environment = LiveSite(folder, **settings).environment
    del environment["DJANGO_SETTINGS_MODULE"]
    command = [sys.executable, MANAGE, *words]
    return subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)


def test_a_public_host_passes_djangos_deployment_checks(tmp_path):
    check = ("check", "--deploy", "--fail-level=WARNING")
    public = manage(tmp_path, *check, UNO_ARENA_URL="https://uno.example.org")
    assert public.returncode == 0, public.stderr
    assert "SECURE_SSL_REDIRECT" in manage(tmp_path, *check).stderr


def test_every_change_to_a_model_has_its_migration(tmp_path):
    done = manage(tmp_path, "makemigrations", "--check", "--dry-run")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("name", "value", "cure"),
    [
        ("DATABASE_URL", "mysql://uno:hunter2@db/uno", "postgres://USER"),
        ("DATABASE_URL", "postgres://uno:hunter2/x@db/uno", "escaped"),
        ("DATABASE_URL", "postgres://uno:hunter2@db", "the database's name"),
        ("REDIS_URL", "hunter2:6379", "redis://"),
        ("UNO_ARENA_SECRET_KEY", "hunter2", "50 random characters"),
        ("UNO_ARENA_URL", "https://uno.example.org/hunter2", "only the scheme and the host"),
        ("UNO_ARENA_HOSTS", "http://hunter2:80", "no scheme or port"),
        ("UNO_ARENA_SANDBOX", "none", "'auto', 'docker' or 'bubblewrap'"),
        ("UNO_ARENA_LEASE_SECONDS", "1.5", "valid integer"),
        ("UNO_ARENA_LEASE_SECONDS", "1", "greater than or equal to 2"),
        ("UNO_ARENA_MAIL_URL", "https://uno:hunter2@mail", "smtp"),
        ("UNO_ARENA_DEBUG", "perhaps", "true or false"),
    ],
)
def test_a_wrong_setting_is_named_with_its_cure_and_never_repeated(monkeypatch, name, value, cure):
    monkeypatch.setenv(name, value)
    with pytest.raises(SettingError, match=f"^{name} is wrong: .*{cure}") as refusal:
        read_environment()
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"UNO_ARENA_POLL_SECONDS": "soon"}, "UNO_ARENA_POLL_SECONDS is wrong"),
        ({"UNO_ARENA_SANBOX": "docker"}, "Did you mean UNO_ARENA_SANDBOX?"),
        ({"UNO_ARENA_URL": "https://uno.example.org", "UNO_ARENA_DEBUG": "on"}, "Unset one"),
    ],
)
def test_a_wrong_setting_stops_the_start(tmp_path, settings, said):
    done = LiveSite(tmp_path).command("serve", "--port=0", **settings)
    assert (done.returncode, said in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_the_addresses_of_the_database_and_the_mail_server_reach_django(tmp_path):
    shown = manage(
        tmp_path,
        "diffsettings",
        DATABASE_URL="postgres://uno:a%2Fb@db:5433/arena?sslmode=require",
        UNO_ARENA_MAIL_URL="smtp+tls://me%40example.org:p%23w@mail.example.org",
        UNO_ARENA_URL="https://Uno.example.org/",
    ).stdout
    for setting in (
        *("'PASSWORD': 'a/b'", "'PORT': 5433", "'NAME': 'arena'", "'sslmode': 'require'"),
        *("EMAIL_HOST_USER = 'me@example.org'", "EMAIL_HOST_PASSWORD = 'p#w'", "EMAIL_PORT = 587"),
        *("EMAIL_USE_TLS = True", "SITE_URL = 'https://uno.example.org'"),
    ):
        assert setting in shown


def test_adduser_works_before_the_first_start_and_ends_with_a_token(tmp_path):
    with LiveSite(tmp_path) as site:
        token = site.command("adduser", "ada", "--admin").stdout.splitlines()[-1]
        user = site.call(user_for_token, token)
        assert (user.username, user.is_admin) == ("ada", True)
        assert site.command("adduser", "ADA").returncode == 2


@pytest.mark.parametrize("service", ["site", "worker", "scheduler"])
def test_compose_passes_every_setting_to_each_service(service):
    stack = yaml.safe_load((MANAGE.parent / "docker/compose.yaml").read_text())
    # The image sets the data folder.
    assert stack["services"][service]["environment"].keys() == SETTINGS.keys() - {"UNO_ARENA_DATA"}
