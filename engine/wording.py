"""What people call each label and aspect, on a page, in a sheet or in a report."""

from engine.errors import Message

NAMES = {
    "positive": Message("Positive", "正面"),
    "neutral": Message("Neutral", "中性"),
    "negative": Message("Negative", "负面"),
    "support": Message("Support", "支持"),
    "oppose": Message("Oppose", "反对"),
    "quality": Message("Quality", "品质"),
    "taste": Message("Taste", "口感"),
    "logistics": Message("Delivery", "物流"),
    "packaging": Message("Packaging", "包装"),
    "price": Message("Price", "价格"),
    "quantity": Message("Quantity", "分量"),
    "service": Message("Service", "售后"),
    "appearance": Message("Appearance", "色泽外观"),
    "performance": Message("Performance", "功效性能"),
    "smell": Message("Smell", "气味"),
    "size": Message("Size", "尺寸"),
    "authenticity": Message("Authenticity", "真伪"),
}
