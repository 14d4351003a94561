"""The health check of a container that runs a worker or the scheduler."""

import socket

from django.core.management.base import BaseCommand, CommandError

from uno_arena.operations import status


class Command(BaseCommand):
    help = "Fails unless a worker or scheduler on this host is ready for work."
    requires_system_checks: list[str] = []

    def handle(self, *args: object, **options: object) -> None:
        host = socket.gethostname()
        here = [pair for pair in status.workers() if pair[0].name.startswith(f"{host}:")]
        if not any(state == "ready" for _, state in here):
            found = [f"{worker} is {state}. {worker.problem}".strip() for worker, state in here]
            raise CommandError(" ".join(found) or f"No worker on {host} has reported.")
