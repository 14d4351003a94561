"""The Celery app, as `celery -A uno_arena.jobs` finds it. It needs no setting but REDIS_URL."""

import ssl

from celery import Celery, signals

from uno_arena.environment import REDIS_URL

_redis_url = REDIS_URL.read()

# Celery's fix-up for Django would put the current folder, and any bot in it, on the import path.
app = Celery("uno_arena", broker=_redis_url, fixups=[])
app.set_default()  # The pool's threads look their tasks up in the default app.
app.conf.update(
    # A worker tries to reconnect for ever. A sender gives up at once, so no request waits.
    broker_channel_error_retry=True,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={
        "max_retries": 0,
        "socket_connect_timeout": 1,
        "socket_keepalive": True,
        "socket_timeout": 2,
    },
    task_publish_retry=False,
    # Results are in the database.
    result_expires=None,
    task_ignore_result=True,
)
if _redis_url.startswith("rediss:"):
    # Left to itself, kombu trusts any certificate.
    app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED}


@signals.celeryd_init.connect
def refuse_a_bare_worker(**_: object) -> None:
    """Stop `celery worker`, which would neither test its sandbox nor renew its leases."""
    raise SystemExit("Start a worker with `uno-arena worker`, which runs Celery's own inside it.")
