"""Lets `python -m guandian` stand for `guandian`."""

from guandian.cli import main

if __name__ == "__main__":
    main()
