"""The datasets: open, rename, delete, restore and purge them, and see what each import did."""

from collections.abc import Callable, Sequence

import streamlit as st
from markupsafe import Markup

from dashboard import downloads, errors, navigation, session, ui
from dashboard.account_widgets import share_with
from dashboard.strings import language, t
from guandian.services import datasets, importing
from guandian.services.datasets import Dataset, Kind
from guandian.services.importing import ImportReport
from guandian.users import Permission

_MOST_IMPORTS = 20


@errors.callback
def _do(service: Callable[..., object], *arguments: object) -> None:
    service(*session.acting(), *arguments)


def _with_widget(service: Callable[..., object], dataset_id: int, key: str) -> None:
    _do(service, dataset_id, st.session_state[key])


def import_lines(reports: Sequence[ImportReport], key: str) -> None:
    """Accounts for every row of each file."""
    for report in reports:
        with st.container(horizontal=True, vertical_alignment="center"):
            counts = {
                name: getattr(report, name) for name in ("imported", "duplicates", "placeholders", "rejected")
            }
            counts |= {"follow_ups": report.follow_ups} if report.follow_ups else {}
            parts = (
                Markup("<span>{} <b>{:,}</b></span>").format(t(f"datasets.counts.{name}"), count)
                for name, count in counts.items()
            )
            title = t("datasets.file_rows", name=report.file, n=report.rows)
            ui.html(Markup('<p class="gd-meta"><b>{}</b>{}</p>').format(title, Markup().join(parts)))
            if report.rejected:
                downloads.link(
                    t("datasets.rejected_rows"),
                    f"{t('datasets.rejected_file')}.csv",
                    downloads.bytes_of(importing.rejected_rows, report.id, language()),
                    f"{key}-rejected-{report.id}",
                    icon=":material/download:",
                    size="small",
                )


def _name(dataset: Dataset) -> None:
    facts = t("datasets.facts", n=dataset.size, day=dataset.created_at.date())
    owner = "" if dataset.owner_id == session.user().id else f" · {dataset.owner}"
    line = Markup('<p class="gd-name">{}</p><p class="gd-caption">{}</p>')
    ui.html(line.format(dataset.name, facts + owner))


def _share(dataset: Dataset) -> None:
    guests = {guest.name for guest in datasets.list_shares(*session.acting(), dataset.id)}

    def share(names: Sequence[str]) -> None:
        for name in guests ^ set(names):
            change = datasets.unshare_dataset if name in guests else datasets.share_dataset
            change(*session.acting(), dataset.id, name)

    share_with(f"share-{dataset.id}", t("account.share_dataset"), sorted(guests), share, Permission.LABEL)


def _manage(dataset: Dataset) -> None:
    with st.popover(t("datasets.manage"), icon=":material/settings:", key=f"manage-{dataset.id}"):
        with st.form(f"rename-{dataset.id}", border=False, width=320):
            key = f"name-of-{dataset.id}"
            st.text_input(t("datasets.name"), dataset.name, key=key)
            rename = (datasets.rename_dataset, dataset.id, key)
            st.form_submit_button(t("datasets.rename"), on_click=_with_widget, args=rename)
        with st.container(width=320, gap="xsmall"):
            _share(dataset)
        key = f"training-{dataset.id}-{dataset.allow_training}"
        allow = (datasets.allow_training, dataset.id, key)
        st.toggle(
            t("datasets.allow_training"), dataset.allow_training, key, on_change=_with_widget, args=allow
        )
        st.button(
            t("common.delete"),
            key=f"delete-{dataset.id}",
            icon=":material/delete:",
            on_click=_do,
            args=(datasets.delete_dataset, dataset.id),
        )


def _card(dataset: Dataset, page: str) -> None:
    with st.container(border=True, gap="xsmall", key=f"gd-card-dataset-{dataset.id}"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            _name(dataset)
            if st.button(t("datasets.open"), key=f"open-{dataset.id}", icon=":material/arrow_forward:"):
                session.choose_dataset(dataset.id)
                navigation.go(page)
            if dataset.managed_by(session.user()):
                _manage(dataset)
        if reports := importing.import_reports(*session.acting(), dataset_id=dataset.id):
            with st.expander(t("datasets.history", n=len(reports)), type="compact"):
                newest = sorted(reports, key=lambda report: -report.id)[:_MOST_IMPORTS]
                import_lines(newest, "history")


def _confirm_purge(dataset: Dataset) -> None:
    @st.dialog(t("datasets.purge"))
    def ask() -> None:
        ui.notice(t("datasets.purge_warning", name=dataset.name, n=dataset.size), "warning")
        with st.container(horizontal=True, horizontal_alignment="right"):
            if st.button(t("common.cancel")):
                st.rerun()
            if st.button(t("datasets.purge_now"), type="primary"):
                datasets.purge_dataset(*session.acting(), dataset.id)
                st.rerun()

    ask()


def dataset_list(kind: Kind, page: str) -> None:
    """This user's datasets of one kind, newest first. Each opens in `page`."""
    present, deleted = (datasets.list_datasets(*session.acting(), kind, deleted) for deleted in (False, True))
    if present:
        st.subheader(t("datasets.yours"), anchor=False)
    for dataset in present:
        _card(dataset, page)
    if not deleted:
        return
    with st.expander(t("datasets.bin", n=len(deleted)), icon=":material/delete:", key="bin"):
        ui.caption(t("datasets.bin_note"))
        for dataset in deleted:
            key = f"gd-card-deleted-{dataset.id}"
            with st.container(
                border=True, horizontal=True, vertical_alignment="center", gap="xsmall", key=key
            ):
                _name(dataset)
                restore = (datasets.restore_dataset, dataset.id)
                st.button(t("datasets.restore"), key=f"restore-{dataset.id}", on_click=_do, args=restore)
                st.button(
                    t("datasets.purge"), key=f"purge-{dataset.id}", on_click=_confirm_purge, args=(dataset,)
                )
