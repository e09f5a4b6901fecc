"""The form in which a draft is given, with its type, territory and date guessed from it."""

from datetime import date

import streamlit as st

from dashboard import errors, navigation, policy_widgets, session, ui
from dashboard.strings import t
from engine.policy.documents import Document
from engine.policy.places import is_placed
from engine.policy.reading import File
from guandian.services import checks, policy_samples
from guandian.services.checks import Check, Draft


def draft_form(earlier: Check | None) -> Check | None:
    """Returns the new check once it has run. With `earlier`, the form edits that draft."""
    # A draft that has been checked is kept, so the next one starts from an empty box.
    key = f"draft-{earlier.run.id}" if earlier else f"draft-after-{st.session_state.get('last-check')}"
    text = text_or_file(t("check.text"), t("check.text_hint"), key, earlier.text if earlier else "")
    guessed, day = Document(""), date.today()
    if text.strip():
        with errors.shown():
            guessed, day = checks.describe_draft(*session.acting(), Draft(text))
    kind, territory = guessed.kind, guessed.territory
    if earlier:
        # What the last run used holds, unless the edit changed the words that it is guessed from.
        before, day_before = checks.describe_draft(*session.acting(), Draft(earlier.text))
        kind = earlier.review.kind if kind == before.kind else kind
        territory = earlier.review.territory if territory == before.territory else territory
        day = earlier.review.result.as_of if day == day_before else day

    # Each key holds its guess: a new guess resets the control, and the same guess keeps a person's choice.
    columns = st.columns([3, 3, 2, 4])
    with columns[0]:
        kind = policy_widgets.pick_kind(
            kind, f"{key}-kind-{kind}", disabled=bool(guessed.clauses) and guessed.loose
        )
    with columns[1]:
        territory = policy_widgets.pick_territory(territory, f"{key}-territory-{territory}")
    with columns[2]:
        as_of = policy_widgets.pick_day(t("check.as_of"), day, f"{key}-day-{day}", t("check.as_of_help"))
    with columns[3]:
        library = policy_widgets.pick_library(key, earlier.library_id if earlier else None)
    if guessed.clauses:
        ui.caption(
            t(
                "check.loose" if guessed.loose else "check.guessed",
                title=guessed.title,
                n=len(guessed.clauses),
            )
        )
    if not is_placed(territory):
        ui.notice(t("check.unplaced", place=territory[0]), "warning")
    if library is None or not library.size or (library.sample and not earlier):
        ui.notice(t("check.sample_library" if library and library.size else "check.no_library"), "warning")
        navigation.link("library", t("check.to_library"))

    with st.container(horizontal=True):
        run = st.button(
            t("check.run_again" if earlier else "check.run"), type="primary", icon=":material/fact_check:"
        )
        sample = not earlier and st.button(t("check.try_sample"), icon=":material/science:")
    if not (run or sample):
        return None
    with errors.shown(), st.spinner(t("check.running")):
        if sample:
            return policy_samples.check_sample(*session.acting())
        draft = Draft(text, kind, territory, as_of, earlier.run.title if earlier else "")
        library_id = library.id if library else None
        return checks.run_check(
            *session.acting(), draft, library_id, earlier.run.draft_id if earlier else None
        )
    return None


def text_or_file(label: str, hint: str, key: str, text: str = "") -> str:
    """A text box that a document file can fill. What it holds outlives a visit to another page."""
    st.session_state.setdefault(key, text)
    box, side = st.columns([8, 3])
    upload = side.file_uploader(t("check.upload"), key=f"{key}-file")
    # A file that cannot be read stays unread, so that its message stays beside it.
    if upload and upload.file_id != st.session_state.get(f"{key}-read"):
        with side, errors.shown():
            file = File(ui.file_name(upload), upload.getvalue())
            st.session_state[key] = checks.read_draft(*session.acting(), file).strip()
            st.session_state[f"{key}-read"] = upload.file_id
    return box.text_area(label, height=280, placeholder=hint, key=key, persist_state="session")
