"""Bytes to text."""

import codecs
import io
from functools import partial

import chardet

from engine.errors import UserError
from engine.limits import MEGABYTE

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030")


def decode(data: bytes, name: str) -> str:
    return as_utf8(data, name).decode()


def as_utf8(data: bytes, name: str) -> bytes:
    """Reads the encodings that Chinese users save in. A damaged file is refused, never garbled."""
    found = chardet.detect(data, include_encodings=ENCODINGS, no_match_encoding="utf-8", compat_names=False)
    source, out = io.BytesIO(data), io.BytesIO()
    blocks = iter(partial(source.read, MEGABYTE), b"")  # with one emoji, a string takes 4 bytes a character
    try:
        out.writelines(map(str.encode, codecs.iterdecode(blocks, found["encoding"] or "utf-8")))
    except UnicodeDecodeError as error:
        encoding = error.encoding.upper()
        start = source.tell() - len(error.object) + error.start
        raise UserError(
            f"{name}: the file is damaged or is not text: it is not valid UTF-8, UTF-16 or GBK "
            f"(read as {encoding}, it has invalid bytes at offset {start}). Save it again as UTF-8.",
            f"{name}：文件已损坏或不是文本：不是有效的 UTF-8、UTF-16 或 GBK 编码"
            f"（按 {encoding} 读取，第 {start} 字节处无效）。请重新保存为 UTF-8。",
        ) from error
    return out.getvalue()
