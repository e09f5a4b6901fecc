"""What a column's header says that it holds, in the words of scrapers, shops' back offices and annotators."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple


class Role(Enum):
    TEXT = auto()
    RATING = auto()
    TIME = auto()
    PRODUCT = auto()
    PRODUCT_ID = auto()
    SKU = auto()
    FOLLOW_UP = auto()
    COMMENT_ID = auto()
    NICKNAME = auto()
    GOOD_COUNT = auto()
    NEUTRAL_COUNT = auto()
    BAD_COUNT = auto()
    LABEL = auto()
    TARGET = auto()
    SPLIT = auto()
    OTHER = auto()  # known to be none of the above
    UNNAMED = auto()  # 字段1, Column2, C
    UNKNOWN = auto()


class Meaning(NamedTuple):
    """Of two columns with one role, the lower rank is the likelier."""

    role: Role
    rank: int = 0


_REVIEW = (
    "(?:用户|买家|顾客|客户|商品|产品|原始|初次|首次|全部|user|buyer|customer|product|raw|original|first)?"
    "(?:评论|评价|点评|评语|留言|反馈|初评|首评|主评|評論|評價"
    "|comments?|reviews?|rate|feedback|evaluat(?:e|ion)|cmt|pinglun|pingjia)"
)
_BODY = (
    "(?:内容|內容|正文|文本|文字|详情|全文|原文|contents?|te?xt|fulltxt|body|con|data|detail|info|neirong)"
)
_SAID = f"(?:{_REVIEW}{_BODY}?|{_BODY})"
_WHEN = "(?:时间|時間|日期|时间戳|日期时间|time|date|datetime|timestamp|ts|at|shijian)"
_GOODS = "(?:商品|产品|產品|宝贝|货品|product|goods?|item|auction|commodity|ware|prod|reference|book|spu)"
_NAME = "(?:名称?|名稱|名字|标题|全称|name|title)"
_ID = "(?:id|编号|编码|号|代码|no|num|numid|code)"
_USER = (
    "(?:用户|用戶|买家|会员|顾客|客户|评论者|评论人|评价人|评论用户|作者"
    "|user|buyer|customer|member|reviewer|author|commenter)"
)
_LATER = (
    "追评|追評|追加|append|after(?!sale)|again|follow(?!er)|additional|zhuiping"
    "|^add(?:comment|content|time|date|$)"
)
_STARS = (
    "(?:评分|評分|打分|星级|星級|星数|星星|星|得分|分数|分值|评级|评星|星等|stars?|scores?|ratings?|pingfen)"
)
_BOUGHT = "(?:购买|下单|订单|成交|付款|交易|收货|buy|purchase|order|reference)"
_LABEL = "(?:labels?|标签|标注|标记|annotation)(?:结果)?"
_LEANING = "(?:情感|情绪|立场|态度|sentiment|stance)"
_VARIANT = (
    "(?:颜色|顏色|尺寸|尺码|大小|版本|型号|款式|口味|容量|内存|配置|套餐|colou?r|size|version|model|style)"
)

# The first pattern that matches the whole of a folded header gives its meaning.
_PATTERNS = (
    (Role.UNNAMED, 0, r"[a-z]|\d*|(?:字段|列|未命名|unnamed|col|column|field|var|v)\d*(?:文本)?\d*"),
    (Role.PRODUCT_ID, 2, r"(?:采集|\w*start)(?:链接|网址|url)"),
    (Role.OTHER, 0, r".*(?:回复|解释|repl(?:y|ies)|answer|采集|爬取|抓取|导出|crawl|scrap|spider|fetch).*"),
    # A model's verdict is no label, and Taobao's userStar is the shopper's own credit.
    (Role.OTHER, 0, r".*(?:预测|模型|predict).*|pred(?:label)?|userstar"),
    (Role.OTHER, 0, rf".*(?:{_LATER}).*(?:{_WHEN}|created|天数|间隔|days?)"),
    (
        Role.OTHER,
        0,
        rf"(?=.*(?:{_LATER})).*(?:是否|数|图|视频|id$|count|image|pic|video|status|type|^has|^is).*",
    ),
    (
        Role.FOLLOW_UP,
        0,
        rf".*(?:{_LATER})(?:up)?(?:{_REVIEW}|feed)?(?:list)?(?:hafterusercomment|ed\w*?)?{_BODY}?",
    ),
    (Role.FOLLOW_UP, 1, rf"(?:{_LATER})\w*(?:feedback|{_BODY})"),
    (Role.TEXT, 0, rf"{_REVIEW}的?{_BODY}"),
    (Role.TEXT, 1, r"内容|內容|正文|文本|文本内容|原文|句子|语句|心得|contents?|texts?|sentences?|neirong"),
    (Role.TEXT, 2, rf"{_REVIEW}(?:信息|列表|list)?|texta|body|短评|(?:[好中差]评|user|com|c)(?!info){_BODY}"),
    (Role.TEXT, 2, rf"(?:政策|法规)?(?:文本|句子|语句|原句|条文|条款|sent|sentence){_BODY}?"),
    (Role.TEXT, 3, rf"(?:clean(?:ed)?|清洗后的?){_SAID}|{_SAID}(?:clean(?:ed)?|raw)"),
    (
        Role.RATING,
        0,
        rf"(?:评论|评价|用户|买家|comment|review|user)?{_STARS}{{1,2}}(?:数|等级|level|num|value)?",
    ),
    (Role.RATING, 1, rf"(?:{_GOODS}|总体|综合|描述|满意度|overall|quality){_STARS}{{1,2}}|描述相符"),
    (
        Role.RATING,
        2,
        rf"{_REVIEW}(?:等级|类型|类别|分类|级别|type|level|grade)|好中差评?|好差评|满意度|grade|overall",
    ),
    (Role.TIME, 0, rf"{_REVIEW}(?:发表|发布|创建|提交|的|created?|creation)?{_WHEN}"),
    (
        Role.TIME,
        1,
        rf"(?:发表|发布|创建|提交|creat(?:ion|ed?)?|pub(?:lish(?:ed)?)?|post(?:ed)?){_WHEN}|created|ctime",
    ),
    (Role.TIME, 2, rf"(?:gmtcreate(?:time)?)?{_WHEN}|dates|times|gmtcreate"),
    (Role.TIME, 3, rf"{_BOUGHT}{_WHEN}"),
    (Role.PRODUCT, 0, rf"(?:所属|评论|评价)?{_GOODS}{_NAME}|品名|书名|{_GOODS}"),
    (Role.PRODUCT, 1, rf"页面标题|pagetitle|标题|title|名称|sku{_NAME}"),
    (Role.PRODUCT_ID, 0, rf"(?:{_GOODS}|手机){_ID}|pid|asin|货号|auctionaucnumid"),
    (Role.PRODUCT_ID, 1, rf"{_GOODS}?sku{_ID}"),
    (Role.PRODUCT_ID, 2, rf"(?:{_GOODS}|页面|详情页?|page)?(?:链接|网址|url|link)"),
    (Role.SKU, 0, rf"(?:{_GOODS}|{_BOUGHT}|rate)?sku(?:信息|属性|规格|info|text|str|valuestr)?|已购\w*"),
    (
        Role.SKU,
        0,
        rf"(?:{_GOODS}|{_BOUGHT}|手机)?(?:规格(?:型号|信息)?|属性|参数|spec(?:ification)?s?|variant)",
    ),
    (Role.SKU, 1, rf"(?:{_GOODS}|{_BOUGHT}的?|手机|机身)?{_VARIANT}{{1,2}}(?:分类)?"),
    (Role.SKU, 1, r"\w{0,4}(?:颜色|尺码|尺寸)"),
    (Role.SKU, 2, rf"(?:{_GOODS}|{_BOUGHT})(?:类型|信息|type|info)|wareattribute"),
    (Role.COMMENT_ID, 0, rf"{_REVIEW}{_ID}"),
    (Role.COMMENT_ID, 1, r"id|cid"),
    (Role.COMMENT_ID, 2, r"guid"),
    (Role.NICKNAME, 0, rf"\w*(?:昵称|暱稱|nick|nickname)|{_USER}(?:{_NAME}|账号|info)?|旺旺号?"),
    (Role.NICKNAME, 1, rf"{_USER}{_ID}|uid|pin|name|姓名|名字"),
    (Role.GOOD_COUNT, 0, r"好评总?数量?|goodcount"),
    (Role.NEUTRAL_COUNT, 0, r"中评总?数量?|generalcount"),
    (Role.BAD_COUNT, 0, r"差评总?数量?|poorcount"),
    (Role.LABEL, 0, rf"(?:gold|true|human|人工|正确|修正后?的?)(?:{_LABEL}|判断)|gold"),
    (Role.LABEL, 1, rf"(?:{_LEANING})?{_LABEL}"),
    (Role.LABEL, 2, rf"{_LEANING}(?:倾向|极性|类别|分类|类型)?|倾向|极性|polarity"),
    (Role.LABEL, 3, r"类别|分类|class|cats|category"),
    (Role.TARGET, 0, r"target(?:s|word|phrase)?|tgt|\w{0,2}(?:目标|对象)(?:词|短语)?"),
    (Role.TARGET, 1, r"话题|议题|主题|方面|关键词|topic|aspect|entity|textb"),
    (Role.SPLIT, 0, r"split|划分"),
    (
        Role.OTHER,
        0,
        rf"\w*(?:{_WHEN}|序号|编号|单号|页码|数|数量|金额|价格|销量|等级|级别|地区|地址|属地|省份|城市|电话|手机号"
        "|客户端|来源|图片|视频|头像|链接|店铺|店铺名称?|标题|品牌|备注|说明|分词|分词结果"
        "|id|index|page|count|days|price|level|levelname|location|address|province|city|phone|client|clientshow"
        r"|source|images?|url|shop|shopname|brand|notes?|tags?|keywords?|tokens|words|vcontent)",
    ),
)
_MEANINGS = [(re.compile(pattern), Meaning(role, rank)) for role, rank, pattern in _PATTERNS]
_LONGEST_HEADER = 60
# Units and hints in brackets, punctuation, and the platform's name in front.
_DECORATION = re.compile(r"(?<=\w)\s*[(\[【].*?[)\]】]|[\W_]|^(?:tm-|jd[_-]|京东|淘宝|天猫)")
# Objects that only wrap a record's fields, as in commentInfo.commentData.
_WRAPPER = re.compile(r"^(?:(?:data|meta|comments?|commentinfo|review|fields)\.)+", re.IGNORECASE)


@lru_cache(maxsize=4096)
def meaning(header: str) -> Meaning:
    """Case, spaces, punctuation and full-width forms make no difference."""
    if len(header) <= _LONGEST_HEADER:
        folded = _DECORATION.sub("", unicodedata.normalize("NFKC", _WRAPPER.sub("", header)).lower().strip())
        # Collectors number repeated headers and add _文本 to a cell's text.
        for name in (folded, re.sub(r"(?:文本)?\d?$", "", folded) or folded):
            for pattern, found in _MEANINGS:
                if pattern.fullmatch(name):
                    return found
    return Meaning(Role.UNKNOWN)


def is_known(header: str) -> bool:
    return meaning(header).role not in (Role.UNKNOWN, Role.UNNAMED)
