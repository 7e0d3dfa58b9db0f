"""WebKitGTK and Firefox as Debian builds them. Playwright drives only its own builds of those.

Each uses the hub as its proxy. So it reaches nothing else, and it finds the hub under a home
network's name, which unlike localhost is no secure context.
"""

import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import pytest

from tests.hubs import PATIENCE_S


@dataclass
class Window:
    driver: object  # Selenium's or Marionette's, which agree on what is used here
    navigate: Callable[[str], None]
    resize: Callable[[int, int], None]
    picture: Callable[[], bytes]

    def open(self, url):
        self.navigate(url)  # WebKit may return with the last page still showing
        loaded = f"return location.href === {url!r} && document.readyState === 'complete'"
        eventually(lambda: self.run(loaded), url)

    def find(self, xpath):
        return eventually(lambda: self.driver.find_elements("xpath", xpath), xpath)[0]

    def run(self, script):
        return self.driver.execute_script(script)


def eventually(look, what):
    give_up = time.monotonic() + PATIENCE_S
    while not (found := look()):
        assert time.monotonic() < give_up, f"never saw {what}"
        time.sleep(0.05)
    return found


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def _listening(command, port, home):
    """Runs a program, with all that it starts, once it answers on the port."""

    def answers():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", "NO_AT_BRIDGE": "1"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=env, start_new_session=True, **quiet) as process:
        try:
            eventually(answers, command)
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def webkit(hub, home):
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        pytest.skip("needs webkit2gtk-driver and xvfb")
    from selenium import webdriver

    port, options = _free_port(), webdriver.WebKitGTKOptions()
    options.set_capability("proxy", {"proxyType": "manual", "httpProxy": f"127.0.0.1:{hub.port}"})
    command = ["xvfb-run", "-a", "-s", "-screen 0 1280x900x24", "WebKitWebDriver", f"--port={port}"]
    with (
        _listening(command, port, home),
        webdriver.Remote(f"http://127.0.0.1:{port}", options=options) as driver,
    ):
        yield Window(driver, driver.get, driver.set_window_size, driver.get_screenshot_as_png)


@contextmanager
def firefox(hub, home):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("needs firefox-esr")
    from marionette_driver.marionette import Marionette

    port = _free_port()
    settings = {"marionette.port": port, "network.proxy.type": 1}
    for scheme in ("http", "ssl"):
        settings[f"network.proxy.{scheme}"] = "127.0.0.1"
        settings[f"network.proxy.{scheme}_port"] = hub.port
    (home / "user.js").write_text("".join(f"user_pref{each!r};\n" for each in settings.items()))
    with _listening([program, "--headless", "--marionette", "--profile", home], port, home):
        driver = Marionette(port=port)
        driver.start_session()
        yield Window(
            driver,
            driver.navigate,
            lambda width, height: driver.set_window_rect(width=width, height=height),
            lambda: driver.screenshot(format="binary", full=False),
        )
        driver.delete_session()
