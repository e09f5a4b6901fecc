"""Writing a file so that a failure leaves neither half of it nor harm to the one it replaces."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import UserError
from guandian.store_errors import needing_room


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Gives a path to write, which takes the place of `path` if the block ends well."""
    path.parent.stat()  # so that a missing folder is reported under its own name
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with needing_room(path):
            yield draft
        _put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _put_in_place(draft: Path, path: Path) -> None:
    try:
        draft.replace(path)
    except (PermissionError, IsADirectoryError) as error:  # Windows locks a file that Excel has open
        raise UserError(
            f"{path} cannot be replaced. Close it if another program has it open, or choose another name.",
            f"无法覆盖 {path}。如果它已在其他程序中打开，请先关闭，或换一个文件名。",
        ) from error
