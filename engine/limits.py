"""The stated limits on what users bring. Each sits above a scrape of a million reviews."""

from pathlib import Path

from engine.errors import TooLargeError

MEGABYTE = 1 << 20

MAX_FILE_BYTES = 512 * MEGABYTE
MAX_UNPACKED_BYTES = 1024 * MEGABYTE
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 60_000_000
MAX_TEXT_LENGTH = 20_000
MAX_JSON_DEPTH = 64


def check_file_size(size: int, name: str) -> None:
    _check(size / MEGABYTE, MAX_FILE_BYTES // MEGABYTE, name, "MB", "MB")


def file_bytes(path: Path) -> bytes:
    """A file past the limit is refused before it is read."""
    check_file_size(path.stat().st_size, path.name)
    return path.read_bytes()


def check_unpacked_size(size: int, name: str) -> None:
    _check(size / MEGABYTE, MAX_UNPACKED_BYTES // MEGABYTE, name, "MB unpacked", "MB（解压后）")


def check_shape(rows: int, columns: int, name: str) -> None:
    _check(rows, MAX_ROWS, name, "rows", "行")
    _check(columns, MAX_COLUMNS, name, "columns", "列")
    _check(rows * columns, MAX_CELLS, name, "cells", "个单元格")


def check_text(text: str) -> None:
    if len(text) > MAX_TEXT_LENGTH:
        raise TooLargeError(
            f"The text has {len(text):,} characters; the limit is {MAX_TEXT_LENGTH:,}. Shorten it.",
            f"文本有 {len(text):,} 个字符，超过了 {MAX_TEXT_LENGTH:,} 的上限。请缩短后再试。",
        )


def _check(amount: float, limit: int, name: str, unit_en: str, unit_zh: str) -> None:
    if amount > limit:
        raise TooLargeError(
            f"{name}: the file is past the limit of {limit:,} {unit_en}. Split it into smaller files.",
            f"{name}：文件超过了 {limit:,} {unit_zh}的上限。请拆分成几个较小的文件。",
        )
