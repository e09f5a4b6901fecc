"""What a page's shares are shares of, and the words that say so."""

from dataclasses import dataclass
from typing import Literal

from engine.errors import Message
from engine.insights.scrapes import Sign

Across = Literal["time", "products", "skus"]

_SIGNS: dict[Sign, Message] = {
    "totals": Message(
        "it holds far more bad reviews than the shop's totals do", "中差评比例远高于店铺总数中的比例"
    ),
    "even_tabs": Message(
        "it holds more bad reviews than a shop on JD has", "中差评比例远高于京东店铺的常见水平"
    ),
    "blocks": Message("its reviews come one tab after another", "评价按好评、中评、差评依次排列"),
    "runs_out": Message(
        "its good reviews run out while the bad ones go on", "好评在某些时段中断，中差评却没有"
    ),
    "full_tab": Message(
        "its good reviews stop near JD's limit of 1,000", "好评数量停在京东 1,000 条的上限附近"
    ),
}


@dataclass(frozen=True)
class Basis:
    """`sign` is why the reviews are taken for a tab-by-tab scrape. Weights need every product's totals."""

    sign: Sign | None
    products: tuple[str | None, ...]
    with_totals: int

    @property
    def scraped(self) -> bool:
        return self.sign is not None

    @property
    def weighted(self) -> bool:
        return 0 < len(self.products) == self.with_totals

    def within_bands(self, across: Across) -> bool:
        """The one rule for comparing groups. Totals tell products apart, but not their periods or SKUs."""
        return self.scraped and not (across == "products" and self.weighted)

    @property
    def summary(self) -> Message:
        if self.weighted:
            return Message("Shares are weighted to the shop's own totals.", "占比已按店铺的评价总数加权。")
        if self.scraped:
            return Message(
                "This looks like a tab-by-tab scrape, so shares are of the upload, not of the shop.",
                "这份数据像是按好评、中评、差评分别抓取的，占比只代表导入的数据，不代表店铺。",
            )
        return Message("Shares are of the uploaded reviews.", "占比按导入的评价计算。")

    @property
    def detail(self) -> Message | None:
        if self.sign is None:
            return None
        sign = _SIGNS[self.sign]
        return Message(
            f"The upload seems to be scraped tab by tab: {sign.en}. A scrape cannot show whether the stars "
            "got better or worse, so periods and SKUs are compared within star bands, as if each had the "
            "same mix of 好评, 中评 and 差评. So are products, until each has its totals.",
            f"判断为分档抓取的依据：{sign.zh}。这样的数据看不出星级是变好还是变差，因此比较时段和规格时，"
            "都在好评、中评、差评各档之内进行，相当于星级构成相同。各商品填入总数之前，商品之间也这样比较。",
        )
