"""Firefox and WebKit, driven by Selenium. Playwright drives only builds of its own."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.project import REPOSITORY

webdriver = pytest.importorskip("selenium.webdriver", reason="selenium is not installed")
WebDriverWait = pytest.importorskip("selenium.webdriver.support.wait").WebDriverWait

PATIENCE = 30  # seconds
SEARCH_PATH = os.pathsep.join([os.environ["PATH"], str(REPOSITORY / ".cache/tools/gecko/bin")])


def program(*names):
    """The path of the first of these programs that is installed."""
    found = [path for name in names if (path := shutil.which(name, path=SEARCH_PATH))]
    return found[0] if found else pytest.skip(f"{names[0]} is not installed")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    path = program("WebKitWebDriver")
    with virtual_screen() as display:
        service = webdriver.WebKitGTKService(path, env=os.environ | {"DISPLAY": display})
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            yield driver


@contextmanager
def virtual_screen():
    """Gives the name of a new X display, as WebKit's driver has no headless mode."""
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x2000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


class Reader:
    """What a reader does in a browser. Selectors are CSS, and stand for their first match."""

    def __init__(self, driver, album):
        self.driver, self.album = driver, album

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def wait_for(self, script, *arguments, seconds=PATIENCE):
        """Gives the script's value, once that is true."""
        waiting = WebDriverWait(self.driver, seconds, poll_frequency=0.1)
        return waiting.until(lambda _: self.run(script, *arguments), f"{script} {arguments}")

    def find(self, selector):
        return self.wait_for("return document.querySelector(arguments[0])", selector)

    def show(self, selector):
        element = self.find(selector)
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def box(self, element):
        return self.run("return arguments[0].getBoundingClientRect().toJSON()", element)

    def point_at(self, element):
        """By its place, as WebKit's driver will not move to an element that another covers."""
        box = self.box(element)
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        moves = webdriver.ActionChains(self.driver)
        moves.w3c_actions.pointer_action.move_to_location(x - 1, y).move_to_location(x, y)
        moves.perform()

    def follow(self, title):
        self.find(".md-sidebar--primary").find_element(
            "xpath", f".//a[normalize-space() = '{title}']"
        ).click()
        self.wait_for("return document.title.startsWith(arguments[0])", title)

    def clipboard(self):
        """Pastes into a new field, as these browsers let no script read the clipboard."""
        field = self.run("return document.body.appendChild(document.createElement('textarea'))")
        field.click()
        held = webdriver.Keys.COMMAND if sys.platform == "darwin" else webdriver.Keys.CONTROL
        webdriver.ActionChains(self.driver).key_down(held).send_keys("v").key_up(held).perform()
        text = self.wait_for("return arguments[0].value", field)
        self.run("arguments[0].remove()", field)
        return text

    def photograph(self, name):
        self.driver.save_screenshot(self.album / f"{name}.png")
