"""One store, and the four ways to reach it. Each is started when it is first needed, and then kept."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import httpx
import psutil
from playwright.sync_api import Browser

from benchmarks.timing import programs
from benchmarks.timing.inputs import Inputs
from tests.browser.harness import IDLE_MS, App, Server

PATIENCE_MS = 15_000  # for a control to appear: a step that fails must not hold the others up
LONGEST_MS = 150_000


@contextmanager
def client_of(server: Server) -> Iterator[httpx.Client]:
    headers = {"Authorization": f"Bearer {server.cli('users', 'token', 'create', 'benchmark').strip()}"}
    with httpx.Client(base_url=f"{server.url}/api", headers=headers, timeout=300, trust_env=False) as client:
        yield client


class Visitor(App):
    """Counts the time for which it only made sure that a drawn page was idle."""

    waited = 0.0

    def settle(self) -> None:
        self.context.set_default_timeout(LONGEST_MS)
        super().settle()
        self.context.set_default_timeout(PATIENCE_MS)
        self.waited += IDLE_MS / 1000

    def download(self, link: str) -> None:
        with self.page.expect_download(timeout=LONGEST_MS) as started:
            self.page.get_by_role("link", name=link).first.click()
        started.value.path()

    def enter(self, label: str, text: str, key: str = "Enter") -> None:
        self.page.get_by_role("textbox", name=label).first.fill(text)
        self.page.keyboard.press(key)
        self.settle()

    def upload(self, file: Path, within: str = "body") -> None:
        with self.page.expect_response(lambda response: "/upload_file/" in response.url):
            self.page.locator(f'{within} input[type="file"]').first.set_input_files(file)


class Desk(ExitStack):
    def __init__(self, inputs: Inputs, browser: Browser, name: str = "home") -> None:
        super().__init__()
        self.inputs, self.browser = inputs, browser
        self.store = Server(inputs.folder / name)
        self.watched: list[psutil.Process] = []  # those whose memory counts now
        self._annexes: dict[str, Desk] = {}

    def annex(self, name: str) -> "Desk":
        """Another store with the same inputs, for a step that needs one to itself."""
        if name not in self._annexes:
            self._annexes[name] = self.enter_context(Desk(self.inputs, self.browser, name))
        return self._annexes[name]

    def cli(self, *arguments: object) -> None:
        command = [sys.executable, "-m", "guandian", *map(str, arguments)]
        with (self.store.home / "printed").open("wb") as out:
            process = psutil.Popen(command, env=self.store.environment, stdout=out, stderr=subprocess.PIPE)
            self.watched = [process]
            _, message = process.communicate()
        if process.returncode:
            raise RuntimeError(message.decode())

    @cached_property
    def server(self) -> Server:
        return self.enter_context(self.store)

    @cached_property
    def app(self) -> Visitor:
        visitor = Visitor(self.browser, self.server)
        self.callback(visitor.close)
        return visitor

    @cached_property
    def client(self) -> httpx.Client:
        return self.enter_context(client_of(self.server))

    def get(self, path: str, **query: object) -> httpx.Response:
        return self.client.get(path, params=query).raise_for_status()

    def post(self, path: str, **content: Any) -> Any:
        return self.client.post(path, **content).raise_for_status().json()

    def wait_for(self, job: dict[str, Any]) -> None:
        while not job["finished"]:
            time.sleep(0.1)
            job = self.get(f"/jobs/{job['id']}").json()
        if job["state"] != "done":
            raise RuntimeError(job["message"])

    @cached_property
    def _program(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        return self.enter_context(ProcessPoolExecutor(1, context, programs.use_store, (self.store.home,)))

    def python(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Runs in a process of its own, so that the benchmark's inputs are not counted as its memory."""
        return self._program.submit(function, *arguments).result()

    def program(self) -> psutil.Process:
        return psutil.Process(self.python(os.getpid))

    @cached_property
    def shop(self) -> int:
        """The id of the dataset of reviews, which is imported now if no step has done so."""
        known = {each["name"]: each["id"] for each in self.get("/datasets").json()["items"]}
        if "shop" in known:
            return known["shop"]
        return self.store.json("import", self.inputs.review_file(), "--dataset", "shop")[0]["dataset_id"]
