"""One invented document, saved in every way that users save one."""

import gzip
import io
import json
import zipfile
from contextlib import suppress
from datetime import date

import docx
import pypdfium2
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import TooLargeError, UserError
from engine.policy.reading import MAX_DOCUMENT_LENGTH, File, files_in, read_documents, read_text

TITLE = "示例市公园条例"
CLAUSES = [
    "公园应当每日开放，开放的时间由公园管理机构确定并且向社会公布，不得擅自变更或者缩短。",
    "禁止在公园内烧烤。",
]
LINES = [TITLE, f"第一条　{CLAUSES[0]}", f"第二条　{CLAUSES[1]}"]
TEXT = "\n".join(LINES)
W = nsdecls("w")


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def word_file():
    """Numbered by Word itself, with a page header and a tracked deletion."""
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "内部资料，注意保存。"
    numbering = document.part.numbering_part.element
    level = '<w:lvl w:ilvl="0"><w:numFmt w:val="chineseCounting"/><w:lvlText w:val="第%1条"/></w:lvl>'
    numbering.insert(0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{level}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {W} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))
    document.add_paragraph(TITLE)
    for clause in CLAUSES:
        paragraph = document.add_paragraph(clause)._p
        paragraph.get_or_add_pPr().append(parse_xml(f'<w:numPr {W}><w:numId w:val="90"/></w:numPr>'))
        paragraph.append(parse_xml(f"<w:del {W}><w:r><w:delText>已删去。</w:delText></w:r></w:del>"))
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()


def styled_word_file():
    """Numbered through a style's parent, by a list that redefines its level, with an article struck out."""
    level = '<w:lvl w:ilvl="0"><w:numFmt w:val="{}"/><w:lvlText w:val="{}"/></w:lvl>'
    numbering = (
        f'<w:numbering {W}><w:abstractNum w:abstractNumId="1">'
        f"{level.format('decimal', '%1.')}</w:abstractNum>"
        '<w:num w:numId="7"><w:abstractNumId w:val="1"/>'
        f'<w:lvlOverride w:ilvl="0">{level.format("chineseCounting", "第%1条")}</w:lvlOverride>'
        "</w:num></w:numbering>"
    )
    styles = (
        f'<w:styles {W}><w:style w:styleId="a">'
        '<w:pPr><w:numPr><w:numId w:val="7"/></w:numPr></w:pPr></w:style>'
        '<w:style w:styleId="b"><w:basedOn w:val="a"/></w:style></w:styles>'
    )
    article = '<w:p><w:pPr><w:pStyle w:val="b"/>{}</w:pPr>{}</w:p>'
    title, first, second = (f"<w:r><w:t>{text}</w:t></w:r>" for text in (TITLE, *CLAUSES))
    struck = article.format(
        "<w:rPr><w:del/></w:rPr>", "<w:del><w:r><w:delText>删。</w:delText></w:r></w:del>"
    )
    body = f"<w:p>{title}</w:p>{article.format('', first)}{struck}{article.format('', second)}"
    parts = {"document": f"<w:document {W}>{body}</w:document>", "numbering": numbering, "styles": styles}
    return zipped({f"word/{name}.xml": xml for name, xml in parts.items()})


def ofd_file():
    """Wrapped at 20 characters, with its lines stored from the bottom up."""
    rows = [line[start : start + 20] for line in LINES for start in range(0, len(line), 20)]
    box = '<TextObject Boundary="28 {} 150 9" Size="5"><TextCode X="0" Y="5">{}</TextCode></TextObject>'
    boxes = "".join(reversed([box.format(10 * number, row) for number, row in enumerate(rows)]))
    space = 'xmlns="http://www.ofdspec.org/2016"'
    return zipped(
        {
            "OFD.xml": f"<OFD {space}><DocBody><DocRoot>Doc_0/Document.xml</DocRoot></DocBody></OFD>",
            "Doc_0/Document.xml": f'<Document {space}><Pages><Page BaseLoc="P/0.xml"/></Pages></Document>',
            "Doc_0/P/0.xml": f"<Page {space}>{boxes}</Page>",
        }
    )


def blank_pdf():
    pdf, out = pypdfium2.PdfDocument.new(), io.BytesIO()
    pdf.new_page(595, 842)
    pdf.save(out)
    return out.getvalue()


PAGE = (
    f"<html><head><title>{TITLE}_示例网</title><script>a='禁止。'</script></head>"
    "<body><div>首页 | 政务公开</div>"
    "<table><tr><td>成文日期：</td><td>2024-03-05</td></tr></table>"
    f"<div><p>{LINES[1][:9]}<span>{LINES[1][9:20]}</span>\n  {LINES[1][20:]}</p><p>{LINES[2]}</p></div>"
    "<div>版权所有，请勿转载</div></body></html>"
)
RECORD = json.dumps({"title": TITLE, "text": TEXT, "date": None}, ensure_ascii=False)
SAVED = {
    "utf8.txt": TEXT.encode(),
    "gbk.txt": TEXT.replace("\n", "\r\n").encode("gbk"),
    "utf16.txt": TEXT.encode("utf-16"),
    "law.md": f"# {TITLE}\n<!-- note -->\n\n- **第一条** {CLAUSES[0]}\n\n{LINES[2]}".encode(),
    "bold.md": f"**{TITLE}**\r\r**第一条 **{CLAUSES[0]}\r\r> **第二条** {CLAUSES[1]}".encode(),
    "marked.md": (
        f"# **{TITLE}**\n第一条 [{CLAUSES[0][:4]}](a.html){CLAUSES[0][4:]}\n"
        f"* 第二条 {CLAUSES[1][:2]}**{CLAUSES[1][2:5]}**{CLAUSES[1][5:]}"
    ).encode(),
    "word.docx": word_file(),
    "styled.docx": styled_word_file(),
    "line_breaks.txt": f"{TITLE}\v{LINES[1]}\u2028\f{LINES[2]}".encode(),
    "copied_from_pdf.txt": TEXT.translate(str.maketrans("示日自止。", "⽰⽇⾃⽌｡")).encode(),
    "misnamed.doc": word_file(),
    "page.ofd": ofd_file(),
    "page.html": PAGE.encode("gbk"),
    "page.mht": b"MIME-Version: 1.0\nContent-Type: multipart/related; boundary=x\n\n"
    + b"--x\nContent-Type: text/html\n\n"
    + PAGE.encode()
    + b"\n--x--",
    "laws.jsonl": RECORD.encode(),
    "headed.jsonl": f"# 法规\n{RECORD}".encode(),
    "laws.jsonl.gz": gzip.compress(RECORD.encode(), mtime=0),
    "laws.zip": zipped({"法规/条例.docx": word_file(), "__MACOSX/._a": b"\0", "法规/~$条例.docx": b"\0"}),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_document_reads_the_same_however_it_was_saved(name):
    (document,), skipped = read_documents([File(name, SAVED[name])])
    assert (document.title, skipped) == (TITLE, [])
    assert [(each.article, each.text) for each in document.clauses] == [
        ("第一条", CLAUSES[0]),
        ("第二条", CLAUSES[1]),
    ]


def test_markdowns_bullets_leave_items_items_and_asterisks_may_stand_for_blanks():
    last = "本办法自****年**月**日起施行。"
    text = (
        f"# {TITLE}\n**第一章 总则**\n第一条 禁止下列行为：\n- （一）烧烤；\n  * （二）垂钓。\n第二条 {last}"
    )
    clauses = read_documents([File("a.md", text.encode())]).documents[0].clauses
    assert [(each.item, each.text) for each in clauses[1:]] == [(1, "烧烤；"), (2, "垂钓。"), (0, last)]
    assert clauses[0].chapter == "第一章 总则"


def zipped_with_name(name, system):
    member = zipfile.ZipInfo("x" * len(name))
    member.create_system = system
    return zipped({member: CLAUSES[1]}).replace(member.filename.encode(), name)


@pytest.mark.parametrize("title", ["禁止烧烤的口头通知", "通知"])
@pytest.mark.parametrize(("encoding", "system"), [("gbk", 0), ("utf-8", 3)])
def test_a_name_in_a_zip_is_read_as_windows_and_macos_write_it(title, encoding, system):
    data = zipped_with_name(f"{title}.txt".encode(encoding), system)
    assert read_documents([File("a.zip", data)]).documents[0].title == title


def test_a_name_in_another_encoding_costs_no_document():
    (document,), skipped = read_documents([File("a.zip", zipped_with_name("café.txt".encode("cp437"), 0))])
    assert (document.clauses[0].text, skipped) == (CLAUSES[1], [])


@pytest.mark.parametrize("day", ["01/02/2024", "15.01.2024", "Jan 15, 2024", 1705276800000])
def test_a_stated_date_that_cannot_be_read_is_not_passed_over(day):
    records = [{"text": TEXT, "repealed": each} for each in ("长期有效", "2024年1月", day)]
    (skipped,) = read_documents([File("a.json", json.dumps(records).encode())]).skipped
    assert f"record 3 has {day} for repealed" in skipped.reason.en


@pytest.mark.parametrize(
    "saved", ["{}\n一、禁止烧烤。", "<table><tr><td>标　题：</td><td>{}</td></tr></table><p>禁止烧烤。</p>"]
)
def test_a_title_keeps_the_spaces_between_latin_words_and_no_others(saved):
    text = saved.format("关 于 推广 Open RAN 和 ISO 9001 的通知")
    assert read_documents([File("a", text.encode())]).documents[0].title == "关于推广Open RAN和ISO 9001的通知"


def test_a_web_page_gives_the_facts_that_its_site_lists():
    assert read_documents([File("a.html", PAGE.encode())]).documents[0].issued == date(2024, 3, 5)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "scan"),
        (blank_pdf(), "scan"),
        (b"%PDF-1.7 cut short", "damaged"),
        (word_file()[:900], "damaged"),
        (b"", "no Chinese text"),
        (RECORD[:-9].encode(), "JSON"),
        (b'{"title": "a"}', 'no "text"'),
        (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "cannot be read as a document"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_named_with_its_cause_and_stops_no_other(data, cause):
    documents, (skipped,) = read_documents([File("bad", data), File("good", TEXT.encode())])
    assert [document.title for document in documents] == [TITLE]
    assert skipped.reason.en.startswith("bad: ")
    assert cause in skipped.reason.en


def test_an_overlong_text_is_refused():
    with pytest.raises(TooLargeError):
        read_text(File("long.txt", "长".encode() * (MAX_DOCUMENT_LENGTH + 1)))


def test_a_word_file_that_unpacks_to_a_vast_text_is_refused_unread():
    with pytest.raises(TooLargeError):
        read_text(File("vast.docx", zipped({"word/document.xml": bytes(51 * MAX_DOCUMENT_LENGTH)})))


def test_a_folder_is_read_without_what_programs_leave_in_it(tmp_path):
    for name in ("sub/a.txt", "a_files/style.css", "~$a.docx", ".DS_Store"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(b"x")
    assert [file.name for file in files_in(tmp_path)] == ["a.txt"]


def test_a_file_that_cannot_be_opened_stops_no_other(tmp_path):
    (tmp_path / "good.txt").write_bytes(TEXT.encode())
    documents, skipped = read_documents([tmp_path / "gone.txt", tmp_path / "good.txt"])
    assert ([each.title for each in documents], [each.name for each in skipped]) == ([TITLE], ["gone.txt"])


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.sampled_from(sorted(SAVED)), st.floats(0, 1), st.binary(max_size=6), st.booleans())
def test_a_damaged_file_gives_text_or_a_message_and_never_a_crash(name, where, noise, cut):
    at = int(where * len(SAVED[name]))
    data = SAVED[name][:at] + noise + (b"" if cut else SAVED[name][at + len(noise) :])
    with suppress(UserError):
        assert read_text(File(name, data)).strip()


def test_the_real_files_give_their_titles_and_numbers(shared):
    documents, skipped = read_documents(files_in(shared / "documents"))
    assert [each.name for each in skipped] == ["notice_scan.png"]
    assert {(document.title, document.number) for document in documents} == {
        ("人民检察院检察建议工作规定", "高检发释字〔2019〕1号"),
        ("全国人民代表大会关于设立香港特别行政区的决定", ""),
        ("国务院办公厅关于全面推行行政规范性文件合法性审核机制的指导意见", "国办发〔2018〕115号"),
        ("中华人民共和国反家庭暴力法", ""),
        ("关于加强个人所得税纳税信用建设的通知", "发改办财金规〔2019〕860号"),
        ("关于同意张阿三同志辞职的批复", "路卫发〔2011〕76号"),
    }
