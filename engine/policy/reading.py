"""Reads official documents from users' files. A file's kind is told by its content, never by its name."""

import io
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile, ZipInfo

from engine import limits
from engine.errors import Message, TooLargeError, UserError
from engine.policy.documents import Document
from engine.policy.formats import pages, web, word
from engine.policy.metadata import from_record, parse_document, unread_date
from engine.readers.containers import IMAGES, OLE, UNREAD_FORMATS, ZIP, check_zip, damaged, unpack
from engine.readers.encoding import decode
from engine.readers.json_values import json_values

MAX_DOCUMENT_LENGTH = 2_000_000  # characters; 民法典 has about 110,000
_MAX_XML_BYTES = 50 * MAX_DOCUMENT_LENGTH  # refused before it is parsed, which takes ten times its size

_UNIX = 3  # among the systems that make a zip; macOS is one
# What Windows, macOS, Word and browsers leave beside the files that a person saved.
_CLUTTER = re.compile(r"(?:^|/)(?:\.|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)|[_.]files/")
_BROKEN = (
    BadZipFile,
    ParseError,
    KeyError,
    ValueError,
    EOFError,
    RecursionError,
    NotImplementedError,
    zlib.error,
)

Record = dict[str, Any]


class File(NamedTuple):
    name: str
    data: bytes


class Skipped(NamedTuple):
    name: str
    reason: Message


class Reading(NamedTuple):
    documents: list[Document]
    skipped: list[Skipped]


def is_clutter(name: str) -> bool:
    """Whether a path inside a folder is one that no person put there."""
    return bool(_CLUTTER.search(name))


def files_in(folder: Path) -> list[Path]:
    found = sorted(folder.rglob("*"))
    return [path for path in found if path.is_file() and not is_clutter(path.relative_to(folder).as_posix())]


def open_file(path: Path) -> File:
    return File(path.name, limits.file_bytes(path))


def read_documents(files: Iterable[File | Path]) -> Reading:
    """Every document in the files and in any zip among them. A bad file does not stop the others."""
    reading = Reading([], [])
    for file in files:
        try:
            for member in _members(open_file(file) if isinstance(file, Path) else file):
                _read_into(reading, member)
        except UserError as error:
            reading.skipped.append(Skipped(file.name, error.message))
        except OSError as error:
            cause = error.strerror
            reason = Message(f"{file.name}: {cause}.", f"{file.name}：无法打开这个文件（{cause}）。")
            reading.skipped.append(Skipped(file.name, reason))
    return reading


def read_text(file: File) -> str:
    """The text of a file that holds one document, such as a draft."""
    records = _records(file)
    if len(records) > 1:
        raise UserError(
            f"{file.name}: the file holds {len(records):,} documents. Give one at a time.",
            f"{file.name}：文件中有 {len(records):,} 份文件。请每次只提供一份。",
        )
    text: str = records[0]["text"]
    title = records[0].get("title") or records[0].get("heading")
    return f"{title}\n{text}" if title and parse_document(text).loose else text


def check_length(text: str, name: str) -> None:
    if len(text) > MAX_DOCUMENT_LENGTH:
        raise _too_long(name)


def _read_into(reading: Reading, file: File) -> None:
    try:
        reading.documents.extend([_document(record, file.name) for record in _records(file)])
    except UserError as error:
        reading.skipped.append(Skipped(file.name, error.message))


def _document(record: Record, name: str) -> Document:
    document = from_record(record)
    if document.loose:
        document = from_record({**record, "title": record.get("heading") or PurePosixPath(name).stem or name})
    return document


def _members(file: File) -> Iterator[File]:
    """The files in a plain zip, or else the file itself."""
    if not file.data.startswith(ZIP):
        yield file
        return
    check_zip(file.data, file.name)
    archive = ZipFile(io.BytesIO(file.data))
    names = archive.namelist()
    if pages.is_ofd(archive) or word.is_docx(archive) or {"[Content_Types].xml", "mimetype"} & set(names):
        yield file
        return
    for member in archive.infolist():
        if member.flag_bits & 1:
            raise _locked(file.name)
        name = _member_name(member)
        if not member.is_dir() and not is_clutter(name):
            try:
                yield File(name, archive.read(member))
            except (*_BROKEN, OSError) as error:
                raise damaged(file.name) from error


def _member_name(member: ZipInfo) -> str:
    """zipfile takes a name for cp437 unless it is flagged as UTF-8, which Windows and macOS leave out."""
    if member.flag_bits & 0x800:
        return member.filename
    encoding = "utf-8" if member.create_system == _UNIX else "gb18030"
    return member.orig_filename.encode("cp437").decode(encoding, errors="replace")


def _records(file: File) -> list[Record]:
    name, data = file.name, unpack(file.data, file.name)
    if web.is_web_archive(data):
        data = web.archived_page(data)
    text = _binary_text(data, name)
    if text is not None:
        records = [{"text": text}]
    elif web.is_web_page(text := decode(data, name)):
        records = [web.web_record(text)]
    elif re.search(r'^\s*(?:\[\s*)?\{\s*"', text[:200], re.M):
        records = _json_records(text, name)
    else:
        records = [{"text": text}]
    for record in records:
        check_length(record["text"], name)
    if not any(re.search("[\u4e00-\u9fff]", record["text"]) for record in records):
        raise UserError(
            f"{name}: the file holds no Chinese text. If it holds pictures of pages, run OCR on it first.",
            f"{name}：文件中没有中文正文。如果内容是页面图片，请先做文字识别（OCR）。",
        )
    return records


def _binary_text(data: bytes, name: str) -> str | None:
    """None where the bytes are plain text."""
    if data.startswith(IMAGES):
        raise _scan(name)
    if data.startswith(UNREAD_FORMATS):
        raise _unreadable(name)
    if data.startswith(OLE):
        return _doc_text(data, name)
    if b"%PDF-" in data[:1024]:
        return _paged_text(_pdf_pages(data, name), name)
    if not data.startswith(ZIP):
        return None
    check_zip(data, name)
    try:
        archive = ZipFile(io.BytesIO(data))
        if (
            sum(each.file_size for each in archive.infolist() if each.filename.endswith(".xml"))
            > _MAX_XML_BYTES
        ):
            raise _too_long(name)
        if word.is_docx(archive):
            return word.docx_text(archive)
        if pages.is_ofd(archive):
            return _paged_text(pages.ofd_pages(archive), name)
    except (*_BROKEN, OSError, RuntimeError, LookupError) as error:
        raise damaged(name) from error
    raise _unreadable(name)


def _doc_text(data: bytes, name: str) -> str:
    from office_oxide import OfficeOxideError

    if "EncryptedPackage".encode("utf-16-le") in data:
        raise _locked(name)
    try:
        return word.doc_text(data)
    except OfficeOxideError as error:
        raise _unreadable(name) from error


def _pdf_pages(data: bytes, name: str) -> list[pages.Page]:
    from pypdfium2 import PdfiumError

    try:
        return pages.pdf_pages(data)
    except PdfiumError as error:
        raise (_locked(name) if "password" in str(error) else damaged(name)) from error


def _paged_text(found: list[pages.Page], name: str) -> str:
    if pages.is_scan(found):
        raise _scan(name)
    return pages.page_text(found)


def _json_records(text: str, name: str) -> list[Record]:
    values = json_values(text, name)
    records = [record for value in values for record in (value if isinstance(value, list) else [value])]
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict) or not isinstance(record.get("text"), str) or not record["text"]:
            raise UserError(
                f'{name}: record {number} has no "text". Put each document\'s text in that field.',
                f"{name}：第 {number} 条记录没有 text 字段。每条记录都要在该字段中给出文件正文。",
            )
        if field := unread_date(record):
            day = str(record[field])[:30]
            raise UserError(
                f"{name}: record {number} has {day} for {field}. Write dates year first, as in 2025-02-05.",
                f"{name}：第 {number} 条记录的 {field} 是 {day}。请把日期写成 2025-02-05 这样的格式。",
            )
    return records


def _too_long(name: str) -> TooLargeError:
    return TooLargeError(
        f"{name}: the document is past the limit of {MAX_DOCUMENT_LENGTH:,} characters. Split it.",
        f"{name}：文件超过了 {MAX_DOCUMENT_LENGTH:,} 字的上限。请拆分后再试。",
    )


def _scan(name: str) -> UserError:
    return UserError(
        f"{name}: this is a scan or a picture, with no text in it. Run OCR on it, or use the Word original.",
        f"{name}：这是扫描件或图片，没有可读取的文字。请先做文字识别（OCR），或改用 Word 原稿。",
    )


def _locked(name: str) -> UserError:
    return UserError(
        f"{name}: the file needs a password. Save a copy without one.",
        f"{name}：文件设有密码。请另存一份不带密码的副本。",
    )


def _unreadable(name: str) -> UserError:
    return UserError(
        f"{name}: this kind of file cannot be read as a document. Save it as docx, PDF, OFD or txt.",
        f"{name}：无法把这种文件当作公文读取。请另存为 docx、PDF、OFD 或 txt。",
    )
