"""The HTTP API, as a program uses it."""

import io
import json
import re
import sys
from pathlib import Path

import docx
import pytest

from engine.limits import MAX_TEXT_LENGTH
from guandian.api.admission import MAX_JSON_BYTES
from guandian.api.shapes import MAX_BATCH
from guandian.services import jobs, scoring
from tests.teams.clients import api_client

GOOD, BAD, SILENT = "果子很甜，非常满意，下次还买", "全是烂的，太差了，再也不买了", "此用户未填写评价内容"


def code(response):
    """Its status and code, having checked that it has the one shape of an error."""
    (error,) = response.json().values()
    assert response.json().keys() == {"error"} and error.keys() == {"code", "message", "message_zh"}
    return response.status_code, error["code"]


@pytest.fixture
def post_reviews(workspace, user, api):
    def post(reviews):
        started = api.post("/import?dataset=小店", json={"reviews": reviews})
        assert started.status_code == 202, started.text
        jobs.run_job(workspace, user, started.json()["id"])
        return api.get(f"/jobs/{started.json()['id']}").json()

    return post


def test_score_gives_the_services_verdicts_and_none_to_a_placeholder(workspace, user, api):
    results = api.post("/score", json={"texts": [GOOD, SILENT, " ", BAD]}).json()["results"]
    assert [each["label"] for each in results] == ["positive", None, None, "negative"]
    assert [each["placeholder"] for each in results] == [False, True, False, False]
    (expected,) = scoring.score_texts(workspace, user, [BAD])
    assert results[3]["score"] == pytest.approx(expected.score, abs=1e-4)
    assert results[3]["aspects"] == [opinion._asdict() for opinion in expected.opinions]
    alone = api.post("/score", json={"texts": [SILENT], "aspects": False}).json()["results"]
    assert alone == [{"label": None, "confidence": None, "score": None, "placeholder": True, "aspects": None}]


def test_stance_and_explain_agree(api):
    pair = {"sentence": "禁止非法捕捞", "target": "非法捕捞"}
    (stance,) = api.post("/stance", json={"pairs": [pair]}).json()["results"]
    explained = api.post("/explain", json={"text": pair["sentence"], "target": pair["target"]}).json()
    assert explained["label"] == stance["label"]
    assert (
        "".join(pair["sentence"][each["start"] : each["end"]] for each in explained["spans"])
        == pair["sentence"]
    )


def test_a_nightly_post_adds_only_what_is_new(api, post_reviews):
    first = {
        "text": GOOD,
        "rating": 5.0,
        "time": "2026-03-01T09:30:15",
        "sku": "5斤",
        "comment_id": "20260301001",
    }
    same_words = first | {"comment_id": "20260301002"}
    post_reviews([first, {"text": SILENT, "rating": 4, "comment_id": "20260301003"}])
    job = post_reviews([first | {"follow_up": "放了两天就烂了"}, same_words, {"text": ""}])

    counts = [
        job["imports"][0][name] for name in ("rows", "imported", "duplicates", "placeholders", "rejected")
    ]
    assert (job["state"], counts) == ("done", [3, 1, 1, 0, 1])
    assert job["created_at"].endswith("Z")
    stored = api.get("/items", params={"dataset_id": job["dataset_id"]}).json()["items"]
    assert [(each["text"], each["follow_up"]) for each in stored] == [
        (GOOD, "放了两天就烂了"),
        (SILENT, None),
        (GOOD, None),
    ]
    assert [stored[0][name] for name in ("rating", "time", "sku", "label")] == [
        5,
        first["time"],
        "5斤",
        "positive",
    ]
    assert "no text" in api.get(f"/imports/{job['imports'][0]['id']}/rejected").text


@pytest.mark.parametrize("ids", [("7", "8"), ("r-7", "r-8")])
def test_two_shoppers_with_the_same_words_are_told_apart_by_short_ids(post_reviews, ids):
    reports = [post_reviews([{"text": "很好", "comment_id": each}])["imports"][0] for each in (*ids, ids[0])]
    assert [report["imported"] for report in reports] == [1, 1, 0]


@pytest.mark.parametrize("own_id", ["r0000010", "2026030100000010", "shop:2026.03.01/0001"])
def test_a_posted_id_counts_whatever_is_posted_beside_it(post_reviews, own_id):
    review = {"text": "很好", "time": "2026-03-01T10:00:00", "comment_id": own_id}
    edited = [review | {"text": text, "comment_id": "21035318842"} for text in ("好喝", "好喝，不贵")]
    posts = ([review], [review | {"comment_id": "21035318841"}, review], [*edited, review])
    reports = [post_reviews(each)["imports"][0] for each in posts]
    assert [(report["imported"], report["duplicates"]) for report in reports] == [(1, 0), (1, 1), (1, 2)]


def test_a_scraper_reads_an_alert_and_the_reviews_behind_it(api, post_reviews):
    def review(month, number):
        mouldy = number < (30 if month == 6 else 1)
        text = "橙子发霉了，都长毛了，太差了" if mouldy else GOOD
        return {"text": text, "time": f"2026-{month:02}-{number % 28 + 1:02} 10:{number // 28:02}:30"}

    job = post_reviews([review(month, number) for month in range(1, 7) for number in range(100)])
    query = {"dataset_id": job["dataset_id"]}
    alert = next(each for each in api.get("/alerts", params=query).json()["items"] if "霉" in each["name_zh"])
    assert alert["ongoing"] and alert["now"]["value"] > 5 * alert["before"]["value"]
    query |= {"issue": alert["issue"], "since": alert["period"]["first"], "until": alert["period"]["last"]}
    assert api.get("/items", params=query).json()["total"] == alert["now"]["count"]


def test_posted_reviews_and_a_file_of_them_are_the_same_reviews(workspace, user, api, post_reviews):
    post_reviews([{"text": GOOD, "time": "2026-03-01T01:30:15Z", "nickname": "j***8"}])
    file = f"昵称,评论内容,评论时间\nj***8,{GOOD},2026/3/1 9:30:15\n李***,{BAD},2026/3/2 8:00:00\n".encode(
        "gbk"
    )
    job = api.post("/import/files?dataset=小店", files=[("files", ("夜间.csv", file))]).json()
    jobs.run_job(workspace, user, job["id"])
    (report,) = api.get("/jobs").json()["items"][0]["imports"]
    assert (report["file"], report["imported"], report["duplicates"]) == ("夜间.csv", 1, 1)


def test_one_unreadable_file_imports_nothing(api):
    files = [("files", ("good.txt", GOOD.encode())), ("files", ("bad.xlsx", b"PK\x03\x04 cut short"))]
    response = api.post("/import/files?dataset=shop", files=files)
    assert code(response) == (409, "refused") and "bad.xlsx" in response.json()["error"]["message"]
    assert api.get("/datasets").json()["total"] == 0


def test_pages_hold_every_item_once_and_filters_narrow_them(api, post_reviews):
    job = post_reviews([{"text": f"{GOOD}{number}", "rating": number % 5 + 1} for number in range(25)])
    query = {"dataset_id": job["dataset_id"], "size": 10}
    pages = [api.get("/items", params=query | {"page": page}).json() for page in (1, 2, 3, 4)]
    assert [(len(page["items"]), page["total"]) for page in pages] == [(10, 25), (10, 25), (5, 25), (0, 25)]
    assert len({item["id"] for page in pages for item in page["items"]}) == 25
    assert api.get("/items", params=query | {"rating": [1, 2], "search": "买2"}).json()["total"] == 2


@pytest.mark.parametrize("misspelt", [{"aspect": "logistic"}, {"issue": "mold"}, {"sort": "latest"}])
def test_a_misspelt_filter_is_refused_and_not_answered_with_nothing(api, misspelt):
    assert code(api.get("/items", params={"dataset_id": 1} | misspelt)) == (422, "invalid")


def test_a_label_shows_in_the_export_until_it_is_withdrawn(api, post_reviews):
    query = {"dataset_id": post_reviews([{"text": f"{GOOD} 13812345678"}])["dataset_id"]}
    item_id = api.get("/items", params=query).json()["items"][0]["id"]
    batch = api.post("/labels", json={"labels": [{"item_id": item_id, "label": "neutral"}]}).json()

    row = json.loads(api.get("/export", params=query).text)
    assert (row["label"], row["predicted"]) == ("neutral", "positive") and "13812345678" not in row["text"]
    assert api.get("/export", params=query | {"format": "xlsx"}).content.startswith(b"PK")
    assert api.post(f"/labels/{batch['batch_id']}/withdraw").json() == {"withdrawn": 1}
    assert api.get(f"/items/{item_id}").json()["label"] == "positive"
    assert [each["value"] for each in api.get(f"/items/{item_id}/labels").json()["items"]] == [
        "neutral",
        None,
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_an_export_onto_a_full_disk_says_so(api, post_reviews, monkeypatch):
    query = {"dataset_id": post_reviews([{"text": GOOD}])["dataset_id"]}
    monkeypatch.setattr("guandian.api.items.TemporaryFile", lambda: Path("/dev/full").open("wb"))  # noqa: SIM115
    response = api.get("/export", params=query)
    assert code(response) == (503, "unavailable") and "full" in response.text


def test_a_draft_is_checked_against_uploaded_documents_and_reported(api):
    law = "中华人民共和国示例湿地法\n第一条 禁止在湿地内倾倒生活垃圾。\n第二条 本法自2020年1月1日起施行。\n"
    added = api.post("/library/documents", files=[("files", ("law.txt", law.encode()))]).json()
    assert [each["clauses"] for each in added["documents"]] == [2]
    check = api.post("/check", json={"text": "可以在湿地内倾倒生活垃圾。"}).json()
    (clause,) = check["clauses"]
    assert (clause["verdict"], clause["reference"]["article"]) == ("conflict", "第一条")
    assert api.get(f"/checks/{check['id']}").json() == check
    assert docx.Document(io.BytesIO(api.get(f"/checks/{check['id']}/report").content)).paragraphs


def test_a_promoted_model_serves_until_it_is_rolled_back(api):
    def active():
        return {each["task"]: each["key"] for each in api.get("/models").json()["items"] if each["active"]}

    api.post("/models/promote", json={"model": "target-fusion"})
    assert active()["stance"] == "target-fusion"
    api.post("/models/roll-back", json={"task": "stance"})
    assert active()["stance"] == "stance"


def test_every_error_has_the_one_shape(api):
    as_json = {"Content-Type": "application/json"}
    assert code(api.get("/datasets", headers={"Authorization": "Bearer gd_wrong"})) == (401, "unauthorized")
    assert code(api.get("/nowhere")) == code(api.get("/items/7")) == (404, "not_found")
    assert code(api.post("/score", json={"texts": [GOOD], "model": "../x"})) == (404, "not_found")
    assert code(api.get("/score")) == (405, "method_not_allowed")
    assert code(api.post("/score", content=b"[" * 100_000, headers=as_json)) == (400, "bad_request")
    for body in (b"{", rb'{"texts": ["\ud800"]}', rb'{"\ud800": 1}', b'{"texts": ["a"], "aspect": false}'):
        assert code(api.post("/score", content=body, headers=as_json)) == (422, "invalid")
    assert (
        code(api.get(f"/items/{2**64}")) == code(api.get("/items?dataset_id=1&lable=x")) == (422, "invalid")
    )


def test_input_past_a_limit_is_refused_with_the_limit(api):
    for texts, limit in (
        ([GOOD] * (MAX_BATCH + 1), MAX_BATCH),
        (["好" * (MAX_TEXT_LENGTH + 1)], MAX_TEXT_LENGTH),
    ):
        assert str(limit) in api.post("/score", json={"texts": texts}).json()["error"]["message"]
    whole = b" " * (MAX_JSON_BYTES + 1)
    for content in (whole, iter([whole])):  # with its length stated, and in chunks
        response = api.post("/score", content=content)
        assert code(response) == (413, "too_large") and "16 MB" in response.text


def test_each_user_has_a_rate_of_their_own(workspace, user, make_user):
    api = api_client(workspace, user, requests_per_minute=3)
    responses = [api.get("/me") for _ in range(4)]
    assert [each.status_code for each in responses] == [200, 200, 200, 429]
    assert 0 < int(responses[-1].headers["retry-after"]) <= 60
    other = api_client(workspace, make_user("merchant")).headers
    assert api.get("/me", headers=other).json()["role"] == "merchant"


def test_health_the_schema_and_its_page_need_no_token_and_nothing_from_outside(workspace):
    api = api_client(workspace)
    assert api.get("/health").json() == {"status": "ok"}
    assert "/score" in api.get("/openapi.json").json()["paths"]
    files = re.findall(r'(?:src|href)="([^"]+)"', api.get("/docs").text)
    assert len(files) == 3 and all(file.startswith("/api/") for file in files)
    assert {api.get(file.removeprefix("/api")).status_code for file in files} == {200}
