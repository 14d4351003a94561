"""The work that is done outside requests, by Celery.

An app calls `dispatcher.add_job`, which stores a `Job` row. The dispatcher sends the job's id to
the task of its kind, in `tasks`. There `runner` takes the job's lease, and runs its `Work`, which
is in `kinds/`. To add a kind of job, name it in `Job.Kind`, and give it a `Work` and a task.
"""
