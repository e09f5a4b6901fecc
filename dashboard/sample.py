"""The button that loads the invented shop."""

from typing import Literal

import streamlit as st

from dashboard import errors, navigation, session
from dashboard.strings import t
from guandian.users import Permission


def sample_button(look: Literal["primary", "secondary"] = "secondary") -> None:
    """Starts the import and opens the overview, which shows its progress."""
    if not session.user().can(Permission.IMPORT):
        return
    if st.button(t("home.sample"), type=look, icon=":material/play_arrow:"):
        # The first screen must not wait for the file readers' libraries.
        from guandian.services.samples import load_sample_reviews

        with errors.shown():
            job = load_sample_reviews(*session.acting())
            session.choose_dataset(job.dataset_id)
            navigation.go("overview")
