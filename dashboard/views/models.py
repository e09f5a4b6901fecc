"""Models: their cards, how they do on the user's own labels, and training a new one."""

import streamlit as st

from dashboard import errors, session, ui
from dashboard.model_cards import model_cards
from dashboard.model_evaluation import evaluation_form
from dashboard.model_training import training_form
from dashboard.strings import t
from guandian.services import models
from guandian.users import Permission


def render() -> None:
    ui.header(t("nav.models"), t("models.lead"))
    known = session.cached(models.list_versions, None, True)
    parts = {"cards": model_cards, "evaluate": evaluation_form}
    if session.user().can(Permission.TRAIN):
        parts["train"] = training_form
    for tab, draw in zip(st.tabs([t(f"models.tab.{name}") for name in parts]), parts.values(), strict=True):
        with tab, errors.shown():
            draw(known)
