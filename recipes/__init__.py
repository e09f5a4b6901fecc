"""How the shipped models are made."""

import engine  # noqa: F401  (it sets how torch's threads wait, so it must load first)
