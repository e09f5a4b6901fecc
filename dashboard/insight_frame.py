"""What the merchant's pages share: the answer that leads each, and what their shares are shares of."""

from typing import get_args

import streamlit as st
from markupsafe import Markup

from dashboard import downloads, errors, session, ui
from dashboard.filters import Scope, filter_bar, no_match
from dashboard.strings import language, say, t
from guandian.services import datasets
from guandian.services.datasets import Totals
from guandian.services.insights import report, selection
from guandian.services.insights.basis import Across, Basis
from guandian.users import Permission

_TABS = ("positive", "neutral", "negative")
_MOST_REVIEWS = 10**9


def open_page(page: str, whole: bool = False) -> Scope | None:
    """Draws the heading and the filters. None if there are no reviews to show."""
    ui.header(t(f"nav.{page}"), t(f"insights.lead.{page}"))
    scope = filter_bar(whole)
    if scope is None:
        return None
    basis = session.cached(selection.basis, scope.filter)
    if not basis.products:
        no_match()
        return None
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="gd-basis"):
        tone = "warning" if basis.scraped and not basis.weighted else "muted"
        line = Markup('<p class="gd-basis gd-{}">{}<span>{}</span></p>')
        ui.html(
            line.format(tone, ui.icon_markup("balance" if basis.weighted else "info"), say(basis.summary))
        )
        if scope.facets.ratings:
            with (
                st.popover(t("insights.totals.title"), type="tertiary", icon=":material/edit:"),
                st.container(width=420),
            ):
                _totals(scope, basis)
        _downloads(scope)
    return scope


def answer(sentence: str, note: str = "", tone: str = "accent") -> None:
    ui.html(Markup('<div class="gd-takeaway gd-{}"><h2>{}</h2><p>{}</p></div>').format(tone, sentence, note))


def listed(names: list[str]) -> str:
    return t("insights.comma").join(names)


def sentences(*parts: str) -> str:
    return ("" if language() == "zh" else " ").join(filter(None, parts))


def with_mix(note: str, scope: Scope, across: Across = "time") -> str:
    """A chart's note, which also says if its groups are compared within star bands."""
    adjusted = session.cached(selection.basis, scope.filter).within_bands(across)
    return sentences(note, t("insights.same_mix") if adjusted else "")


def _downloads(scope: Scope) -> None:
    for kind in get_args(report.ReportFormat):
        downloads.link(
            t(f"insights.report.{kind}"),
            f"{t('insights.report_file')}.{kind}",
            downloads.bytes_of(report.write_report, scope.filter, kind, language()),
            f"report-{kind}",
            type="tertiary",
            icon=":material/download:",
        )


@errors.callback
def _save_totals(dataset_id: int, product: str | None, key: str) -> None:
    counts = (st.session_state[f"{key}-{tab}"] or 0 for tab in _TABS)
    datasets.set_totals(*session.acting(), dataset_id, Totals(product, *counts))
    ui.toast(t("insights.totals.saved"))


def _totals(scope: Scope, basis: Basis) -> None:
    if basis.detail:
        ui.caption(say(basis.detail))
    ui.caption(t("insights.totals.how"))
    stored = {each.product: each for each in session.cached(datasets.list_totals, scope.dataset.id)}
    if stored and not basis.weighted:
        ui.notice(t("insights.totals.partial", have=basis.with_totals, n=len(basis.products)))
    if not (session.user().can(Permission.IMPORT) and scope.dataset.managed_by(session.user())):
        return
    products = basis.products
    product = products[0]
    if len(products) > 1:
        product = st.selectbox(t("insights.totals.product"), products, format_func=_product_name)
    key = f"totals-{scope.dataset.id}-{hash((product, stored.get(product)))}"
    with st.form(key, border=False):
        for tab, column in zip(_TABS, st.columns(3), strict=True):
            known = getattr(stored.get(product), tab, None)
            column.number_input(t(f"insights.totals.tab.{tab}"), 0, _MOST_REVIEWS, known, key=f"{key}-{tab}")
        arguments = (scope.dataset.id, product, key)
        st.form_submit_button(t("common.save"), type="primary", on_click=_save_totals, args=arguments)


def _product_name(product: str | None) -> str:
    return product or t("insights.totals.unnamed")
