"""The dashboard, as the browser tests drive it."""

from contextlib import contextmanager

import requests
from selenium.webdriver.common.by import By
from selenium.webdriver.support.expected_conditions import alert_is_present
from selenium.webdriver.support.ui import Select, WebDriverWait

PANELS = [
    "Overview",
    "Chat",
    "Facts",
    "Archive",
    "History",
    "Sessions",
    "Agents",
    "Cortex",
    "Prompt",
    "Mind",
    "Settings",
    "Set-up",
]
MARKUP = '<img src=x onerror="window.injected=1"><b>bold</b> &amp;'
HOLD = """
const pattern = RegExp(arguments[0]), realFetch = fetch, realTimeout = AbortSignal.timeout;
Object.assign(window, {held: [], timeouts: []});
AbortSignal.timeout = () => timeouts[timeouts.push(new AbortController()) - 1].signal;
window.fetch = async (path, options) => {
  if (pattern.test(`${options.method ?? "GET"} ${path}`)) await new Promise((resolve, reject) => {
    held.push(resolve);
    options.signal.onabort = () => reject(options.signal.reason);
  });
  return realFetch(path, options);
};
window.release = () => {
  window.fetch = realFetch;
  AbortSignal.timeout = realTimeout;
  held.forEach(resolve => resolve());
};
"""


class Page:
    """Finds controls as a person does, by their labels."""

    def __init__(self, browser, device):
        self.browser, self.device, self.script = browser, device, browser.execute_script

    def open(self, fragment=""):
        # A change of the fragment alone would not load the page again.
        self.browser.get("about:blank")
        self.browser.get(f"{self.device['http']}/{fragment}")
        self.settle()

    def until(self, condition):
        return WebDriverWait(self.browser, 30, 0.02).until(condition)

    def settle(self):
        self.until(lambda _: self.script("return !document.querySelector('[aria-busy=true]')"))

    def text(self, selector="section:not([hidden])"):
        return self.script("return document.querySelector(arguments[0]).innerText", selector)

    def rows(self):
        rows = "document.querySelectorAll('section:not([hidden]) li .text')"
        return self.script(f"return [...{rows}].map(row => row.textContent)")

    def field(self, label):
        path = f"//label[starts-with(., '{label}')][not(ancestor::*[@hidden])]/*"
        return self.browser.find_element(By.XPATH, path)

    def value(self, label):
        return self.field(label).get_property("value")

    def enter(self, label, text):
        field = self.field(label)
        field.clear()
        field.send_keys(text)

    def control(self, label, row=None):
        within = f"//li[contains(., '{row}')]" if row else ""
        path = f"{within}//*[self::button or self::a][. = '{label}']"
        return self.browser.find_element(By.XPATH, f"{path}[not(ancestor-or-self::*[@hidden])]")

    def click(self, label, row=None, confirm=None, fails=False):
        """Returns the question that the page asked, if `confirm` says that there is one."""
        self.control(label, row).click()
        asked = None
        if confirm is not None:
            question = self.until(alert_is_present())
            asked = question.text
            question.accept() if confirm else question.dismiss()
        self.settle()
        assert bool(self.text("#error")) == fails, self.text("#error")
        return asked

    def choose(self, label, option):
        Select(self.field(label)).select_by_visible_text(option)

    def paste(self, label, text):
        self.script("arguments[0].value = arguments[1]", self.field(label), text)

    def problem(self):
        """Why the panel could not be read, if it could not."""
        return self.browser.find_element(By.ID, "unread").text

    @contextmanager
    def holding(self, pattern):
        """Keeps back the requests whose method and path match, until the block ends."""
        self.script(HOLD, pattern)
        yield
        self.script("release()")
        self.settle()

    def time_out(self):
        self.until(lambda _: self.script("return held.length"))
        self.script("timeouts.forEach(each => each.abort())")
        self.settle()

    def api(self, path, **body):
        url, headers = f"{self.device['http']}/api/{path}", {"X-Nimbus-Token": self.device["token"]}
        method = "POST" if body else "GET"
        answer = requests.request(method, url, json=body or None, headers=headers, timeout=30)
        answer.raise_for_status()
        return answer.json()

    @contextmanager
    def answering(self, status, body):
        """Stands in for the device, for answers that take it long or need other hardware."""
        self.script(
            "const [status, body] = arguments; window.realFetch = fetch;"
            "window.fetch = async () => Response.json(body, {status})",
            status,
            body,
        )
        yield
        self.script("window.fetch = realFetch")

    def look(self, width, scheme):
        screen = {"width": width, "height": 760, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
