"""Who may use each service and route. A new one fails tests/teams/test_roles.py until it is here."""

from typing import NamedTuple

ANYONE = "merchant official annotator reviewer"
TRAINERS = "merchant official reviewer"


class Rule(NamedTuple):
    """Besides administrators: `roles` may, and where the thing has an `owner`, only they or their guests."""

    roles: str
    owner: str | None = None
    guests: str = ""


# Each entry is module: names. Those under a rule with no owner work on the user's own things, or on none.
SERVICES = {
    Rule(""): """
        accounts: list_accounts add_account set_role set_enabled reset_password audit_log
        backups: back_up restore
        models: promote roll_back
        people: list_users""",
    Rule(ANYONE): """
        accounts: colleagues
        datasets: list_datasets free_name
        evaluating: evaluate_file
        jobs: list_jobs
        logins: change_password
        models: tagger list_versions
        posted_reviews: score_reviews
        scoring: stance_of explain_text
        stance: suggested_targets read_pairs
        tokens: create_token list_tokens
        training: read_examples
        trying: try_text""",
    Rule(TRAINERS): """
        lessons: take_stock teaching_datasets gather
        models: store_model
        retraining: start_retraining latest_retraining
        training: start_training""",
    Rule("merchant"): """
        datasets: open_dataset
        importing: preview
        insights.topics: list_topics save_topic delete_topic
        posted_reviews: as_file
        samples: load_sample_reviews""",
    Rule("official"): """
        checks: read_draft describe_draft find_draft list_drafts
        libraries: list_libraries open_library
        policy_samples: add_sample_library check_sample analyse_sample
        stance: analyse_text analyse_pairs""",
    Rule(ANYONE, "merchant", ANYONE): """
        datasets: get_dataset find_dataset list_totals
        evaluating: evaluate_dataset
        export: write_items item_records
        importing: import_reports rejected_rows
        items: list_items count_items get_item facets
        label_files: export_labels write_labels
        labelling: take_hand answer answer_opinions skip take_back
        labels: record_label record_opinions undo_label label_items label_filter label_history
        team: get_plan progress agreement list_batches lately_labelled""",
    Rule("merchant", "merchant", "merchant"): """
        insights.aspects: aspects compare word_clouds
        insights.attention: attention
        insights.changes: changes alerts issue_trend
        insights.priorities: priorities top_issues
        insights.report: gather write_report
        insights.selection: basis
        overview: overview negative_words""",
    Rule(ANYONE, "merchant", "reviewer"): """
        labels: withdraw_batch
        team: set_plan""",
    Rule(ANYONE, "merchant"): """
        datasets: rename_dataset delete_dataset restore_dataset purge_dataset allow_training
        datasets: share_dataset unshare_dataset list_shares set_totals
        importing: start_import
        jobs: get_job cancel_job run_job
        label_files: import_labels
        models: classifier load_model delete_version
        rescoring: catch_up
        scoring: score_texts
        texts: add_texts
        tokens: revoke_token""",
    Rule(ANYONE, "official", ANYONE): "stance: stance_grid",
    Rule("official", "official", "official"): """
        checks: get_check list_runs decide word_report run_check
        documents: get_document
        libraries: get_library find_library
        library_search: list_documents search_library
        stance: library_stances""",
    Rule("official", "official"): """
        checks: delete_draft draft_guests share_draft
        documents: add_documents edit_document mark_repealed replace_document remove_document
        libraries: delete_library library_guests share_library""",
}

# With accounts, not even an administrator may label under another name.
NOBODYS = "people: pick_name"

# These establish who is acting, or are parts of a service that has checked already.
UNCHECKED = """
    accounts: has_accounts
    logins: log_in session_user log_out
    tokens: token_user
    downloads: note_download
    holdings: load index forget
    insights.columns: load
    insights.selection: select
    models: version_in_use
    queues: offers
    rescoring: score_now"""

# A route takes the rule of the service that it stands for.
ROUTES = {
    "GET /me": "accounts.colleagues",
    "POST /score": "scoring.score_texts",
    "POST /stance": "scoring.stance_of",
    "POST /explain": "scoring.explain_text",
    "POST /import": "datasets.open_dataset",
    "POST /import/files": "datasets.open_dataset",
    "GET /imports/{import_id}/rejected": "importing.rejected_rows",
    "GET /jobs": "jobs.list_jobs",
    "GET /jobs/{job_id}": "jobs.get_job",
    "POST /jobs/{job_id}/cancel": "jobs.cancel_job",
    "GET /datasets": "datasets.list_datasets",
    "GET /items": "items.list_items",
    "GET /items/{item_id}": "items.get_item",
    "GET /items/{item_id}/labels": "labels.label_history",
    "POST /labels": "labels.label_items",
    "POST /labels/{batch_id}/withdraw": "labels.withdraw_batch",
    "GET /export": "export.write_items",
    "GET /alerts": "insights.changes.alerts",
    "POST /check": "checks.run_check",
    "GET /checks/{check_id}": "checks.get_check",
    "GET /checks/{check_id}/report": "checks.word_report",
    "GET /libraries": "libraries.list_libraries",
    "POST /library/documents": "libraries.open_library",
    "GET /models": "models.list_versions",
    "POST /models/promote": "models.promote",
    "POST /models/roll-back": "models.roll_back",
}


def names_in(entries):
    lines = (line.strip().split(": ") for line in entries.strip().splitlines())
    return [f"{module}.{name}" for module, names in lines for name in names.split()]


RULES = {name: rule for rule, entries in SERVICES.items() for name in names_in(entries)}
