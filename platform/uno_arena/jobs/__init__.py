"""The work done outside requests: the Celery tasks and the order in which they follow."""
