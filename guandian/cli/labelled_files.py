"""What the commands that read labelled files share."""

from pathlib import Path

from engine import readers
from engine.labels import Task
from engine.limits import file_bytes
from guandian.cli.review_files import warn_of_rejected


def read_labelled_file(path: Path, task: Task | None, require_labels: bool = True) -> readers.LabelledFile:
    file = readers.read_labelled(file_bytes(path), path.name, task, require_labels=require_labels)
    warn_of_rejected(file)
    return file
