"""Keeping documents: on a real store, with the invented samples."""

from dataclasses import replace
from datetime import date

import pytest

from engine.errors import ForbiddenError, NotFoundError, UserError
from engine.policy.reading import File
from guandian.services import checks, documents, libraries, library_search
from guandian.services.checks import Draft
from guandian.services.policy_samples import add_sample_library

BAN = "禁止在饮用水水源保护区内从事网箱养殖。"
DRAFT = Draft(BAN.replace("禁止", "允许"), as_of=date(2026, 1, 1))


def law(rule=BAN, issued="2020年1月1日"):
    return File("law.txt", f"示例水源法\n（{issued}公布）\n第一条　{rule}".encode())


@pytest.fixture
def library(workspace, user):
    return libraries.open_library(workspace, user)


@pytest.fixture
def add(workspace, user, library):
    return lambda file: documents.add_documents(workspace, user, library.id, [file]).documents[0]


@pytest.fixture
def verdict(workspace, user, library):
    return lambda draft=DRAFT: (
        checks.run_check(workspace, user, draft, library.id).review.result.clauses[0].verdict
    )


def test_adding_a_document_twice_keeps_one_with_its_edits(workspace, user, library, add):
    documents.edit_document(workspace, user, replace(add(law()).document, issuer="示例机关"))
    assert add(law()).outcome == "unchanged"
    assert [each.issuer for each in library_search.list_documents(workspace, user, library.id)] == [
        "示例机关"
    ]


def test_a_corrected_copy_replaces_the_document_and_a_newer_wording_joins_it(add):
    assert [add(file).outcome for file in (law(), law("禁止采砂。"), law(issued="2024年1月1日"))] == [
        "added",
        "replaced",
        "added",
    ]


def test_two_undated_notices_of_one_title_are_both_kept(add):
    notices = [File("a.txt", f"关于加强管理的通知\n一、{rule}".encode()) for rule in (BAN, "禁止采砂。")]
    assert [add(file).outcome for file in notices] == ["added", "added"]


def test_a_repealed_document_governs_only_earlier_days(workspace, user, add, verdict):
    documents.mark_repealed(workspace, user, add(law()).document.id, date(2025, 1, 1))
    assert (verdict(), verdict(replace(DRAFT, as_of=date(2024, 12, 31)))) == ("no_basis", "conflict")


def test_the_next_check_follows_each_change_to_the_library(workspace, user, add, verdict):
    document = add(law()).document
    assert verdict() == "conflict"
    documents.edit_document(workspace, user, replace(document, territory=("浙江省",)))
    assert (verdict(), verdict(replace(DRAFT, territory=("浙江省", "杭州市")))) == ("no_basis", "conflict")
    documents.replace_document(workspace, user, document.id, law(DRAFT.text))
    assert verdict() == "consistent"
    documents.remove_document(workspace, user, document.id)
    assert verdict() == "no_basis"


def test_a_refused_change_leaves_the_document_as_it_was(workspace, user, add):
    document = documents.get_document(workspace, user, add(law()).document.id)
    with pytest.raises(UserError, match="scan"):
        documents.replace_document(workspace, user, document.id, File("scan.png", b"\x89PNG"))
    with pytest.raises(UserError, match="before the date of effect"):
        documents.mark_repealed(workspace, user, document.id, date(1999, 1, 1))
    assert documents.get_document(workspace, user, document.id) == document


def test_removing_the_repealing_document_undoes_the_repeal(workspace, user):
    library = add_sample_library(workspace, user)

    def listed():
        return {each.title: each for each in library_search.list_documents(workspace, user, library.id)}

    assert listed()["示例河道管理暂行条例"].repealed == date(2022, 7, 1)
    documents.remove_document(workspace, user, listed()["示例河湖管理条例"].id)
    assert listed()["示例河道管理暂行条例"].in_force(date(2026, 1, 1))


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("网箱", [("示例河湖保护法", "第四条"), ("示例省河湖保护条例", "第三条")]),
        ("示例省 网箱", [("示例省河湖保护条例", "第三条")]),
        ("《示例河湖保护法》第六条", [("示例河湖保护法", "第六条")]),
        ("%", []),
    ],
)
def test_search_finds_clauses_by_words_title_and_article(workspace, user, query, found):
    matches = library_search.search_library(workspace, user, add_sample_library(workspace, user).id, query)
    assert [(each.document.title, clause.place) for each in matches for clause in each.clauses] == found


def test_the_invented_library_is_never_the_default(workspace, user):
    add_sample_library(workspace, user)
    assert libraries.find_library(workspace, user) is None
    assert not libraries.open_library(workspace, user).sample


def test_a_library_is_hidden_until_shared_and_then_read_only(workspace, make_user):
    owner, guest = make_user("official"), make_user("official")
    library = libraries.open_library(workspace, owner)
    document = documents.add_documents(workspace, owner, library.id, [law()]).documents[0].document
    assert libraries.list_libraries(workspace, guest) == []
    with pytest.raises(NotFoundError):
        documents.get_document(workspace, guest, document.id)
    with pytest.raises(NotFoundError):
        checks.run_check(workspace, guest, DRAFT, library.id)

    libraries.share_library(workspace, owner, library.id, [guest.name])
    assert checks.run_check(workspace, guest, DRAFT, library.id).run.conflicts == 1
    with pytest.raises(ForbiddenError):
        documents.remove_document(workspace, guest, document.id)
    with pytest.raises(ForbiddenError):
        libraries.list_libraries(workspace, make_user("merchant"))
