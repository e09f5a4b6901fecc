"""What the commands that read labelled files share."""

from pathlib import Path

from engine import readers
from engine.labels import Task
from engine.limits import check_file_size
from guandian.cli.review_files import warn_of_rejected


def read_labelled_file(path: Path, task: Task | None) -> readers.LabelledFile:
    check_file_size(path.stat().st_size, path.name)
    file = readers.read_labelled(path.read_bytes(), path.name, task)
    warn_of_rejected(file)
    return file
