"""The work done outside requests: the Celery tasks, and the processes that run them."""
