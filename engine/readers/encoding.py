"""Bytes to text."""

import chardet

from engine.errors import UserError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030")


def decode(data: bytes, name: str) -> str:
    """Reads the encodings that Chinese users save in. A damaged file is refused, never garbled."""
    found = chardet.detect(data, include_encodings=ENCODINGS, no_match_encoding="utf-8", compat_names=False)
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        encoding = error.encoding.upper()
        start = error.start + len(data) - len(error.object)  # the codec counts from after a BOM
        raise UserError(
            f"{name}: the file is damaged or is not text: it is not valid UTF-8, UTF-16 or GBK "
            f"(read as {encoding}, it has invalid bytes at offset {start}). Save it again as UTF-8.",
            f"{name}：文件已损坏或不是文本：不是有效的 UTF-8、UTF-16 或 GBK 编码"
            f"（按 {encoding} 读取，第 {start} 字节处无效）。请重新保存为 UTF-8。",
        ) from error
