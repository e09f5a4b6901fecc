"""Layouts of scrapers and collectors, with invented reviews."""

import pytest

from engine.errors import NoColumnError, UserError
from engine.readers import Columns, Totals, read_reviews

GOOD, BAD, SO_SO = "茶叶很香，包装也严实", "到手就发霉了，客服不理人", "味道一般，物流还算快"
TEXTS = [GOOD, BAD, SO_SO, "第二次买了，家里人都喜欢"]
STARS = [5, 1, 3, 4]
TIMES = ["2025-02-05 10:01:02", "2025-02-17 08:30:41", "2025-03-01 21:15:09", "2025-03-20 07:00:30"]


def read(text, name="reviews.csv", **columns):
    return read_reviews(text.encode(), name, Columns(**columns))


def column(file, key):
    return [str(row[key]) if "time" in key and row[key] else row[key] for row in file.records()]


def table(header, row):
    rows = [
        row.format(n=n, text=text, stars=stars, time=time, band="差中中好好"[stars - 1] + "评")
        for n, (text, stars, time) in enumerate(zip(TEXTS, STARS, TIMES, strict=True))
    ]
    return "\n".join([header, *rows])


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (",nickname,score,creationTime,content", "{n},j***{n},{stars},{time},{text}"),
        (
            "Unnamed: 0,review_text,star_rating,created_at,reply_content",
            "{n},{text},{stars}.0,{time},感谢您的支持",
        ),
        (
            "comment_id,comment_content,comment_score,comment_time,useful_count",
            "2100000{n},{text},{stars},{time},2",
        ),
        ("购买时间,评论时间,采集时间,点赞数,得分,评论", "2024-01-01,{time},2025-04-01,3,{stars},{text}"),
        (
            "评价类型,星级,评价,日期,商家回复",
            "{band},{stars}星,{text},{time},亲，感谢您选择小店的茶叶，祝您生活愉快",
        ),
        ("评论,内容,分数,时间", "12,{text},{stars},{time}"),
        ("字段1_文本,字段2,字段3,字段4", "j***{n},comment-star star{stars},{text},{time}"),
        ("user-info,comment-star,comment-con,order-info", "j***{n},star{stars},{text},{time}"),
        ("ＣＯＮＴＥＮＴ , 评 分（1-5）, Creation Time", "{text},{stars},{time}"),
        (",0,1,2", "{n},{text},{stars},{time}"),
        ("甲,乙,丙", "{text},{stars}星,{time}"),
        ("", "{n},j***{n},{stars},2024-01-0{stars} 09:00:00,{time},2025-04-01 12:00:0{n},{text},0"),
        ("茶叶评论导出\n", "{text}\t{stars}\t{time}"),
        ("茶叶评论,,\n导出时间：,2025-04-01,\n,,\n评论内容,评分,评论时间", "{text},{stars},{time}"),
        ("sep=;\n评论内容;评分;评论时间", "{text};{stars},0;{time}"),
        ("评论内容|评分|评论时间", "{text}|{stars}|{time}"),
        ("评分，评论内容，评论时间", "{stars}，{text}，{time}"),
        ('"评分","评论内容","评论时间"', '"{n}",{stars},"{text}",{time}'),
        ("评分,评论时间,评论内容", "{stars},{time},{text},"),
        ("评分,评论内容", "{stars},{text},{time}"),
        ("评分,评论内容,评论时间", "['star{stars}'],['{text}'],['{time}']"),
        ("评分,评论内容,评论时间", '="{stars}",{text},="{time}"'),
        ("评论内容,评分,评论时间", "\ufeff{text},{stars},{time}"),
        ("userStar,qualityStar,feedback,date", "4,{stars},{text},{time}"),
        ("昵称,评价,,,追评,\n,星级,内容,时间,内容,时间", "j***{n},{stars},{text},{time},,"),
        ("", "用户：j***{n}\n评分：{stars}\n时间：{time}\n评论内容：{text}\n点赞：2\n--------"),
        ("", "评论: {text} 评分: {stars}, 时间: {time}"),
        ("", "['j***{n}', {stars}, '{text}', '{time}']"),
        ("", '["{text}", "{stars}", "{time}"]'),
        ("分词,content,vcontent,score,time", "茶叶 很 香,{text},【{text}】,{stars},{time}"),
    ],
)
def test_text_stars_and_time_are_found(header, row):
    file = read(table(header, row))
    assert (column(file, "text"), column(file, "rating"), column(file, "time")) == (TEXTS, STARS, TIMES)
    assert not file.rejected and not file.notes


@pytest.mark.parametrize(
    ("header", "row", "product", "sku"),
    [
        ("商品ID,商品名称,评论内容", "100012345678,雨前龙井,{text}", "雨前龙井", None),
        (
            "product_id,product_size,product_color,content",
            "100012345678 ,250g,罐装,{text}",
            "100012345678",
            "250g 罐装",
        ),
        ("店铺名称,罐子颜色,差评内容", "山里人家,绿色,{text}", None, "绿色"),
        ("商品id,评论内容", "2100000000{n},{text}", None, None),
        ("页面网址,评价内容", "https://item.jd.com/6400001.html#comment,{text}", "6400001", None),
        ("页面标题,评价内容", "雨前龙井【行情 报价 价格 评测】-京东,{text}", "雨前龙井", None),
        ("昵称,产品,评论", "j***{n},已购 250g罐装,{text}", None, "250g罐装"),
        ("日期,评论", "2025年2月5日 · 10ml*30支,{text}", None, "10ml*30支"),
        ("购买信息,评论", "2025年2月5日已购：10ml*30支,{text}", None, "10ml*30支"),
        ("order-info,comment-con", "红色 250g 2025-02-05 10:01 浙江,{text}", None, "红色 250g"),
        ("日期,评论", "2025-02-05 10:01 内蒙古,{text}", None, None),
        ("日期,评论", "发表于 2025-02-05 星期三 10:01,{text}", None, None),
        ("web-scraper-start-url,comment", "https://item.jd.com/6400001.html,{text}", "6400001", None),
        ("标题,评论内容", "j***1,{text}", None, None),
        ("title,text", "标题{n},{text}", None, None),
        ("", "山里人家雨前龙井绿茶,PLUS会员,浙江,250g,{text},{time}", "山里人家雨前龙井绿茶", "250g"),
        ("", "t***{n},颜色分类:绿罐,{time},{text}", None, "颜色分类:绿罐"),
    ],
)
def test_product_and_sku_are_found(header, row, product, sku):
    file = read(table(header, row))
    assert column(file, "text") == TEXTS
    assert (column(file, "product"), column(file, "sku")) == ([product] * 4, [sku] * 4)


@pytest.mark.parametrize(
    ("header", "cell"),
    [("label", "1"), ("rate", "1"), ("点赞数", "3"), ("会员等级", "4"), ("总打分数", "2"), ("score", "0.93")],
)
def test_other_numbers_are_not_stars(header, cell):
    assert column(read(table(f"{header},评论内容", cell + ",{text}")), "rating") == [None] * 4


def test_marks_that_are_no_stars_are_told_of():
    file = read(table("评分,评论内容", "{stars}0,{text}"))
    assert column(file, "rating") == [None] * 4 and "评分 could not be read as stars" in file.notes[0].en


def test_stars_with_no_words_count_as_a_placeholders_do():
    rows = [
        ",4,2025-04-01,",
        "NO_MESSAGE,1,2025-04-02,",
        ",2,2025-04-03,长虫了",
        ",,2025-04-04,",
        ",4.5,平均,",
    ]
    file = read("\n".join([table("评论内容,评分,评论时间,追评", "{text},{stars},{time},"), *rows]))
    kept = [(row["text"], row["rating"], row["placeholder"], row["scorable"]) for row in file.records()[4:]]
    assert kept == [("", 4, True, False), ("", 1, True, False), ("", 2, False, False)]
    assert [row.row for row in file.rejected] == [9, 10]


def test_a_total_does_not_hide_the_stars_of_a_table_with_no_header():
    file = read(table("", "{text},{stars},{time}") * 6 + "\n合计,78,")
    assert (column(file, "rating"), len(file.rejected)) == (STARS * 6, 1)


def test_a_category_is_not_a_time():
    file = read(table("cat,review", "水果,{text}"))
    assert (file.columns.time, file.notes) == ("", ())


def test_bands_stand_in_for_stars():
    assert column(read(table("评价,评论内容", "{band},{text}")), "rating") == [5, 1, 3, 5]


def test_the_time_of_the_scrape_is_never_the_reviews():
    assert column(read(table("采集时间,评论内容", "{time},{text}")), "time") == [None] * 4


@pytest.mark.parametrize(
    ("cell", "text", "follow_up"),
    [
        ("很好,", "很好", None),
        ("很好,NO_MESSAGE", "很好", None),
        ("很好,无", "很好", None),
        ("很好,长虫了", "很好", "长虫了"),
        (",长虫了", "", "长虫了"),
        ("很好 8天后追评：长虫了,", "很好", "长虫了"),
        ("很好[购买8天后追评]长虫了,", "很好", "长虫了"),
        ("当天追评：长虫了,", "", "长虫了"),
        ("用后追评：还不错,", "用后追评：还不错", None),
        ("很好,\"{'id': 7, 'content': '长虫了', 'top': False}\"", "很好", "长虫了"),
    ],
)
def test_follow_ups_are_kept_apart(cell, text, follow_up):
    file = read(f"评论时间,评论内容,追评内容\n2025-02-05,{cell}\n2025-02-06,{GOOD},")
    assert [column(file, key)[0] for key in ("text", "follow_up")] == [text, follow_up]
    assert column(file, "scorable")[0] == bool(text)


@pytest.mark.parametrize(
    ("text", "placeholder"),
    [
        ("此用户未填写评价内容", True),
        ("此用户未及时填写评价内容，系统默认好评！", True),
        ("此用户没有填写评论!", True),
        ("该用户未填写评价内容。", True),
        ("评价方未及时做出评价,系统默认好评!", True),
        ("15天内买家未作出评价", True),
        ("您没有填写内容，默认好评", True),
        ("该用户觉得商品很好，给出了5星好评", True),
        ("用户未点评，系统默认好评。", True),
        ("超时未评价，系统自动好评", True),
        ("此用户未填写评价内容才怪，难喝", False),
        ("忘了评价，差点系统默认好评", False),
        ("好评", False),
        ("无", False),
    ],
)
def test_placeholders_keep_their_stars_and_are_not_scorable(text, placeholder):
    (row,) = read(f'评分,评论内容\n4,"{text}"').records()
    assert (row["text"], row["rating"], row["placeholder"], row["scorable"]) == (
        text,
        4,
        placeholder,
        not placeholder,
    )


def test_entities_are_unescaped_and_nothing_else_changes():
    file = read("评论内容,评分\n&ldquo;好&rdquo;&amp;hellip; <b>A&copy &notice; &#128077; ,5")
    assert column(file, "text") == ["“好”… <b>A&copy &notice; 👍 "]


def test_repeated_headers_and_blank_rows_are_no_rows():
    file = read(f"content,score\n{GOOD},5\n,\n\n\ufeffcontent,score\n{BAD},1\ncontent,score\n")
    assert (column(file, "row"), file.rows) == ([2, 6], 2)


def test_rows_above_a_late_header_are_kept():
    assert column(read(f"{GOOD},5\ncontent,score\n{BAD},1"), "text") == [GOOD, BAD]


@pytest.mark.parametrize(
    "text", ["好,真好,太好了", '"好"是假的', '"没有结尾的引号', "第一行\n第二行\n第三行"]
)
@pytest.mark.parametrize("row", ["{stars},{text},{time}", "{stars},{time},{text}", "{text},{stars},{time}"])
def test_cells_joined_with_no_quoting_are_mended(text, row):
    header = row.format(stars="评分", text="评论内容", time="评论时间")
    file = read(table(header, row).replace(BAD, text))
    assert (column(file, "text"), column(file, "time")) == ([GOOD, text, *TEXTS[2:]], TIMES)


@pytest.mark.parametrize(
    "lines",
    [
        ["质量不错,好评"],
        ["很好,不错", "太差,退货", "还行,凑合"],
        ["[好评]很香", "{开心}", '"很好"', "评价"],
        ["花了1,000元;不值", "一般|凑合"],
        ["不错", "5", "评论"],
        ["评价：很好", "口感：很香 评价：不错", "评价：一般 物流：很快"],
        ["很好", "-----", "太差"],
        ["Great tea, would buy again"],
    ],
)
def test_plain_lines_stay_whole(lines):
    assert column(read("\n".join(lines), "pasted"), "text") == lines


def test_rules_between_plain_lines_are_no_reviews():
    assert column(read("\n--------\n".join(TEXTS), "pasted"), "text") == TEXTS


def test_spaces_around_a_plain_line_are_dropped():
    assert column(read(" 很好 \r\n\u3000\r\n太差\t", "pasted"), "text") == ["很好", "太差"]


def test_one_column_may_have_a_header_and_quotes():
    assert column(read('评论内容\n"两行\n的""评论"""\n好,不错\n'), "text") == ['两行\n的"评论"', "好,不错"]


def test_a_row_that_leaves_out_its_stars_is_not_joined_to_the_next():
    lines = ["评论内容,评分", *(f"{text},5" for text in TEXTS), BAD, f"{GOOD},4"]
    assert column(read("\n".join(lines)), "text") == [*TEXTS, BAD, GOOD]


@pytest.mark.parametrize("text", ["订单号,金额\n1001,35\n1002,48", "评论内容,评分\n,5\n,4"])
def test_a_file_with_no_review_text_offers_its_headers_to_choose_from(text):
    with pytest.raises(NoColumnError) as refusal:
        read(text)
    assert refusal.value.headers == tuple(text.split()[0].split(","))


def test_rejected_rows_say_why_and_name_nobody():
    rows = [f"{GOOD},5,小王", ",零,小李", f"{'长' * 20_001},3,小张", "共 3 条,,"]
    file = read("\n".join(["评论内容,评分,昵称", *rows]))
    assert (file.rows, [row.row for row in file.rejected]) == (4, [3, 4, 5])
    assert [row.content[:3] for row in file.rejected] == ["零", "长长长", "共 3"]
    assert len({row.reason for row in file.rejected}) == 3
    assert "小" not in repr(file)


def test_unreadable_dates_are_told_of_and_cost_no_review():
    file = read(table("评论内容,评论时间", "{text},{time}").replace(TIMES[1], "3天前"))
    assert column(file, "time") == [TIMES[0], None, *TIMES[2:]]
    assert "row 3 (3天前)" in file.notes[0].en


def test_the_users_choice_of_columns_wins():
    text = table("评论内容,备注,评分,评论时间", "{text},另一列,{stars},{time}")
    file = read(text, rating="")
    assert (file.columns.rating, file.columns.time) == ("", "评论时间")
    assert read_reviews(text.encode(), "a.csv", Columns(text="备注")).records()[0]["text"] == "另一列"
    with pytest.raises(UserError, match=r"no column is named 正文\. Found: 评论内容, 备注"):
        read_reviews(text.encode(), "a.csv", Columns(text="正文"))


@pytest.mark.parametrize("text", ["订单号,金额\n1001,35.5\n1002,12", "姓名,城市\n张三,杭州\n李四,北京"])
def test_a_table_with_no_reviews_is_refused_with_its_headers(text):
    with pytest.raises(UserError, match=r"reviews\.csv: no column holds review text\. Found: (订单号|姓名)"):
        read(text)


def test_totals_in_columns_are_read():
    file = read(table("商品名称,好评数,中评数,差评数,评论内容", "龙井,4.5万+,100+,30,{text}"))
    assert file.totals == {"龙井": Totals(45_000, 100, 30)}


def test_a_follow_ups_time_is_taken_for_nothing_else():
    file = read(table("追评时间,追评天数,评论内容", "{time},{stars},{text}"))
    assert file.columns == Columns("评论内容", "", "", "", (), "")
