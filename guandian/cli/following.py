"""Runs a job in the command's own process, with a progress bar."""

from engine.errors import UserError
from guandian.cli.output import progress
from guandian.services.jobs import Job, run_job
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace


def follow(workspace: Workspace, job: Job, description: str) -> Job:
    with progress(description) as report:
        job = run_job(workspace, LOCAL_USER, job.id, lambda latest: report(latest.done, latest.total))
    if job.state == "cancelled":
        raise UserError(
            "The job was cancelled. What it had saved is kept.", "任务已被取消，已保存的部分不受影响。"
        )
    return job
