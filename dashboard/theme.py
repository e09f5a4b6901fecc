"""The look: colours, fonts and style sheets. Blue against orange stays apart for colour-blind readers."""

from functools import cache
from pathlib import Path

STATIC = Path(__file__).parent / "static"

INK = "#1B2733"
MUTED = "#5D6B7A"
LINE = "#E1E5EA"
SURFACE = "#FFFFFF"
PAPER = "#F5F6F8"
ACCENT = "#1D4E7E"
WARNING = "#B07A00"

_BLUE, _GREY, _ORANGE = "#2F7BBF", "#B3BBC5", "#DB6428"
COLOURS = {
    "positive": _BLUE,
    "neutral": _GREY,
    "negative": _ORANGE,
    "support": _BLUE,
    "oppose": _ORANGE,
}
SEQUENTIAL = ("#F3F7FB", "#C9DDF0", "#86B4DD", _BLUE, "#173F68")
CATEGORICAL = (ACCENT, "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#7A7F87")

# The system's own fonts: nothing to download, and the Chinese face that each reader is used to.
FONT = (
    "-apple-system, 'Segoe UI', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', "
    "'Source Han Sans SC', 'WenQuanYi Micro Hei', sans-serif"
)

STREAMLIT_OPTIONS = {
    "theme.base": "light",
    "theme.primaryColor": ACCENT,
    "theme.backgroundColor": PAPER,
    "theme.secondaryBackgroundColor": SURFACE,
    "theme.textColor": INK,
    "theme.linkColor": ACCENT,
    "theme.borderColor": "#D5DBE2",
    "theme.blueColor": _BLUE,
    "theme.orangeColor": _ORANGE,
    "theme.redColor": "#C2410C",
    "theme.yellowColor": WARNING,
    "theme.greenColor": "#0B7A62",
    "theme.dataframeHeaderBackgroundColor": "#EEF1F4",
    "theme.font": FONT,
    "theme.baseFontSize": 15,
    "theme.headingFontSizes": ["1.7rem", "1.25rem", "1.07rem", "1rem", "1rem", "0.9rem"],
    "theme.headingFontWeights": [700, 600, 600, 600, 600, 600],
    "theme.baseRadius": "8px",
    "theme.showWidgetBorder": True,
    "theme.showSidebarBorder": False,
    "theme.chartCategoricalColors": list(CATEGORICAL),
    "theme.sidebar.backgroundColor": "#14283C",
    "theme.sidebar.secondaryBackgroundColor": "#1F3852",
    "theme.sidebar.textColor": "#E8EEF5",
    "theme.sidebar.primaryColor": "#9CC7F0",
    "theme.sidebar.borderColor": "#36506B",
}


@cache
def style_sheet() -> str:
    """Every sheet in static/, after the colours as CSS variables."""
    colours = {"ink": INK, "muted": MUTED, "line": LINE, "surface": SURFACE, "paper": PAPER}
    colours |= {"accent": ACCENT, "warning": WARNING, **COLOURS}
    variables = "".join(f"--gd-{name}:{value};" for name, value in colours.items())
    sheets = (sheet.read_text(encoding="utf-8") for sheet in sorted(STATIC.glob("*.css")))
    return f"<style>:root{{{variables}}}{''.join(sheets)}</style>"
