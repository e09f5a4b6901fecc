"""Writing a file so that a failure leaves neither half of it nor harm to the one it replaces."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Gives a path to write, which takes the place of `path` if the block ends well."""
    path.parent.stat()  # so that a missing folder is reported under its own name
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
