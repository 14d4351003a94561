"""The Celery app, as `celery -A uno_arena.jobs` finds it. Only a worker or beat loads Django."""

import logging
import os
import secrets
import ssl
import warnings

from celery import Celery, signals
from celery.exceptions import CPendingDeprecationWarning
from click import IntRange, Option
from kombu.utils.imports import symbol_by_name

from uno_arena import environment
from uno_arena.jobs import folder_broker
from uno_arena.jobs.queues import Queue, cores, slots_for

# Celery's fix-up for Django would put the current folder, and any bot in it, on the import path.
app = Celery("uno_arena", fixups=[], include=["uno_arena.jobs.tasks", "uno_arena.jobs.steps"])
app.set_default()
app.conf.update(
    task_queues={queue.value: {"routing_key": queue.value} for queue in Queue},
    task_default_queue=Queue.HOUSEKEEPING.value,
    worker_concurrency=slots_for(cores()),
    worker_prefetch_multiplier=1,
    # A worker tries to reconnect for ever. A sender gives up at once, so no request waits.
    broker_channel_error_retry=True,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_publish_retry=False,
    # Results are in the database, and beat has nothing to remember.
    result_expires=None,
    task_ignore_result=True,
    beat_scheduler="celery.beat:Scheduler",
)
app.user_options["worker"].add(
    Option(["--cores"], type=IntRange(1), help="How many cores to keep busy. By default, all.")
)

if _redis_url := environment.read_environment().redis_url:
    app.conf["broker_url"] = _redis_url
    # A worker takes a message only when it has a free slot. Late acknowledgement would do that
    # too, but kombu crashes if Redis goes away while a message is unacknowledged.
    app.conf["worker_disable_prefetch"] = True
    app.conf.broker_transport_options = {
        "ack_emulation": False,  # The dispatcher sends a lost job again, so Redis need not.
        "max_retries": 0,
        "socket_connect_timeout": 1,
        "socket_keepalive": True,
        "socket_timeout": 2,
    }
    if _redis_url.startswith("rediss:"):
        # Left to itself, kombu trusts any certificate.
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
else:
    app.conf["broker_url"] = "filesystem://localhost"
    app.conf.broker_transport = f"{folder_broker.__name__}:Transport"
    app.conf.task_acks_late = True  # So a worker takes a message only when it has a free slot.

# Celery gives this advice on late acknowledgement at every outage, even where that is off.
warnings.filterwarnings("ignore", category=CPendingDeprecationWarning)


@signals.import_modules.connect
def set_up_django(**_: object) -> None:
    import django
    from django.apps import apps

    if apps.ready:
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "uno_arena.settings"
    # A worker signs nothing, so it needs neither the site's secret nor a folder to keep one in.
    os.environ["UNO_ARENA_SECRET_KEY"] = secrets.token_hex(32)
    try:
        django.setup()
    except environment.SettingError as error:
        raise SystemExit(str(error)) from None  # Celery would log any other error, and go on.


@signals.after_setup_logger.connect
def use_the_sites_log_format(logger: logging.Logger, **_: object) -> None:
    """Celery replaces the handlers, as its --logfile asks. They get Django's formatter back."""
    for handler in logger.handlers:
        handler.setFormatter(symbol_by_name("uno_arena.operations.logs:LogfmtFormatter")())
