"""guandian retrain"""

from typing import Annotated

import typer

from engine.labels import Task
from guandian.cli.following import follow
from guandian.cli.output import JsonFlag, emit, say
from guandian.services import jobs, retraining
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace


def command(
    task: Annotated[Task, typer.Option(help="Which model to retrain.")] = "sentiment",
    as_json: JsonFlag = False,
) -> None:
    """Teach the model in use the stored labels, and put the result in use if it proves better.

    `before` and `after` are the two models' accuracy on held-out labels.
    """
    with Workspace.open() as workspace:
        job = follow(workspace, retraining.start_retraining(workspace, LOCAL_USER, task), "Retraining")
        run = retraining.Retraining(**job.detail)
        if run.rescoring:
            follow(workspace, jobs.get_job(workspace, LOCAL_USER, run.rescoring), "Scoring again")
    accuracy = run.changes[0] if run.changes else None
    reason = run.reason.en if run.reason else ""
    if as_json:
        record = {
            "promoted": run.promoted,
            "version": run.version,
            "before": accuracy and accuracy.before,
            "after": accuracy and accuracy.after,
            "interval": accuracy and [accuracy.low, accuracy.high],
            "finding": run.finding,
            "reason": reason,
            "learned": run.stock["learn"],
            "held_out": run.stock["judge"],
        }
        emit([record])
        return
    say(f"{run.stock['learn']:,} labels to learn from, {run.stock['judge']:,} held out.")
    if accuracy:
        say(
            f"Version {run.version}: accuracy {accuracy.before:.1%} before, {accuracy.after:.1%} after "
            f"(90% interval of the change: {100 * accuracy.low:+.1f} to {100 * accuracy.high:+.1f} points)."
        )
    say(reason)
