"""Packed files, opened within the limits."""

import gzip
import io
import zipfile
import zlib

from engine import limits
from engine.errors import UserError

# How files begin.
ZIP = b"PK\x03\x04"
OLE = b"\xd0\xcf\x11\xe0"  # Office's older container: xls and doc
IMAGES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\x00", b"MM\x00*", b"GIF8", b"RIFF")
UNREAD_FORMATS = (b"{\\rtf", b"Rar!", b"7z\xbc\xaf")


def unpack(data: bytes, name: str) -> bytes:
    """The file's bytes, gunzipped if need be."""
    limits.check_file_size(len(data), name)
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        # Measured before it is kept, so that a refusal costs no memory.
        size = gzip.GzipFile(fileobj=io.BytesIO(data)).seek(limits.MAX_UNPACKED_BYTES + 1)
        limits.check_unpacked_size(size, name)
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise damaged(name) from error


def check_zip(data: bytes, name: str) -> None:
    """Refuses a zip-based file (xlsx, docx, OFD) that is damaged or unpacks to more than the limit."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise damaged(name) from error
    limits.check_unpacked_size(size, name)


def damaged(name: str) -> UserError:
    return UserError(
        f"{name}: the file is damaged or cut short. Save or download it again.",
        f"{name}：文件已损坏或不完整。请重新保存或下载。",
    )
