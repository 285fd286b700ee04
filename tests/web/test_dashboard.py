"""The dashboard in headless Chromium. NIMBUS_SCREENSHOTS names a folder for pictures of it."""

import os
import time
from pathlib import Path

from selenium.webdriver.common.by import By

from tests.support import booted, served
from tests.web.page import MARKUP, PANELS, Page

KEY = "The spare key is under the blue pot"
EXPIRED = "The plumber comes on Tuesday"
LONG = "The minutes of the meeting. " * 600 + "That was all."


def live_a_little(backend, state):
    started = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - 10 * 86400))
    with booted(backend, state, clock=started) as device:
        device.remember(EXPIRED, ttl="session")
        for number in range(20):
            device.remember(f"Shelf{number} holds box{number}", importance=0.3)
        for number in range(10):
            device(turn={"say": f"Small talk {number}"})
        device(turn={"say": "Read it out.", "via": "web", "llm": {"reply": LONG}})
        device(clock="+9d")
        device(wait="2h")
        device.remember(KEY, importance=0.9)
        goals = {"active": MARKUP, "short": ["Buy bags"], "long": ["Learn Welsh"]}
        turn = {"reply": "Noted.", "memory": MARKUP, "scratchpad": goals}
        device(mcp={"tool": "skill.save", "args": {"id": "brief", "md": MARKUP}})
        device(turn={"say": MARKUP, "llm": turn})


def check_agents(page):
    page.click("Agents")
    assert "awaits your approval" in page.text()
    page.enter("Task", MARKUP)
    page.click("Start")
    assert page.rows() == [MARKUP, MARKUP]
    page.click("Stop")
    page.click("Approve")
    assert page.api("skills/list")["skills"][0]["approved"]
    assert "cancelled" in page.text()


def check_cortex(page):
    page.click("Cortex")
    assert "The cortex is off." in page.text()
    page.choose("Cortex", "On")
    page.click("Save cortex")
    page.until(lambda _: page.api("cortex")["lastBulletin"] == "ok")
    page.click("Make it now")
    assert "A bulletin on" in page.text("#bulletin")


def check_facts(page):
    page.click("Facts")
    assert page.rows()[0] == KEY
    page.click("Next")
    assert "21 to 21 of 21" in page.text()
    page.click("Delete", confirm=False)
    assert page.api("mem/stats")["vectors"] == 21
    page.click("Delete", confirm=True)
    assert "1 to 20 of 20" in page.text()

    page.enter("New fact", MARKUP)
    page.click("Add")
    assert page.text("#note").startswith("Stored as m")
    assert MARKUP in page.rows()
    page.click("Pin", row=KEY)
    page.click("Unpin", row=KEY)
    page.click("Pin", row=KEY)

    page.enter("Search", "where is the spare key")
    page.click("Search")
    assert page.rows()[0] == KEY
    assert "distance" in page.text()
    page.enter("Search", " ")
    page.click("Search")


def check_every_panel(page):
    page.api("chat", text="Where is the spare key?")
    page.until(lambda _: page.api("chat")["reply"])
    folder = os.environ.get("NIMBUS_SCREENSHOTS")
    page.look(340, "dark")
    for panel in PANELS:
        page.click(panel)
        page.script("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert not page.problem(), panel
        assert not {"undefined", "NaN"} & set(page.text().split()), panel
        assert page.script("return document.documentElement.scrollWidth <= innerWidth"), panel
        assert not page.script("return window.injected || document.querySelector('img, li b')")
        if panel in ("Facts", "History", "Prompt", "Mind"):
            assert MARKUP in page.text(), panel
        if folder:
            for width, scheme in (1000, "light"), (340, "dark"):
                page.look(width, scheme)
                assert page.browser.save_screenshot(Path(folder, f"{panel}-{scheme}.png"))
    page.look(900, "light")
    fields = "[...document.querySelectorAll('input, select, textarea')]"
    assert page.script(f"return {fields}.every(field => field.labels.length)")


def check_archive(page):
    page.click("Archive")
    assert page.rows() == [EXPIRED]
    page.click("Restore")
    assert "No facts." in page.text()
    assert page.api("mem/vector?query=plumber")["entries"][0]["content"] == EXPIRED


def check_history(page):
    page.click("History")
    newest = page.rows()
    page.click("Older")
    assert page.rows()[: len(newest)] == newest != page.rows()

    page.choose("Kind", "Tool audit")
    page.click("Filter")
    assert "memory.write" in page.text()
    assert "Small talk" not in page.text()

    page.click("Sessions")
    page.click("Transcript", row="web")
    assert page.value("Session")
    assert "Small talk" not in page.text()
    assert LONG not in page.rows()
    page.click("Full text", row="The minutes")
    assert LONG in page.rows()


def check_mind(page):
    page.click("Mind")
    default = page.value("Your standing")
    page.paste("Your standing", "é" * 750)
    page.field("Your standing").send_keys("é")
    assert "1502 of 1500 bytes" in page.text()
    page.click("Clear short", confirm=True)
    assert page.rows() == [MARKUP, "Learn Welsh"]
    page.click("Save directive")
    assert "cut" in page.text("#note")
    assert page.value("Your standing") == page.api("orch")["directive"] == "é" * 750
    page.click("Revert to default", confirm=True)
    assert page.value("Your standing") == default

    page.click("Clear running memory", confirm=True)
    page.click("Clear scratchpad", confirm=True)
    assert MARKUP not in page.text()


def check_settings(page):
    page.click("Settings")
    page.enter("Facts per turn", "999")
    page.click("Save recall")
    assert page.value("Facts per turn") == "100"
    assert "uses 100 for “Facts per turn”" in page.text("#note")

    page.enter("Chat ids", "everyone")
    page.click("Save Telegram", fails=True)
    assert "400: tgAllow must be chat ids" in page.text("#error")
    page.enter("Chat ids", "7,8")
    page.enter("OpenAI key", page.device["openai_key"])
    page.click("Save Telegram")
    page.click("Save providers")
    assert page.value("OpenAI key") == ""
    saved = page.api("orch")
    assert (saved["tgAllow"], saved["hasTg"]) == ("7,8", True)


def check_embedding(page):
    page.click("Settings")
    page.enter("Dimensions", "128")
    page.click("Change embedding", confirm=False)
    assert page.api("mem/embedcfg")["dims"] == 256
    page.click("Change embedding", confirm=True)
    page.until(lambda _: "1 vector from text-embedding-3-small, 128" in page.text())


def check_flushing(page):
    page.click("Facts")
    page.click("Remove duplicates", confirm=True)
    assert page.text("#note") == "Removed 0 facts."
    page.click("Delete unpinned", confirm=True)
    assert page.rows() == [KEY]


def check_deleting_all(page):
    page.click("Facts")
    page.click("Delete all", confirm=False)
    assert page.api("mem/stats")["vectors"]
    page.click("Delete all", confirm=True)
    assert page.rows() == []


def check_rare_answers(page):
    with page.answering(503, {"error": "busy"}):
        page.enter("New fact", "Kept for another try")
        page.click("Add", fails=True)
        assert "503: busy. A turn is running" in page.text("#error")
        assert page.value("New fact") == "Kept for another try"
    with page.answering(404, {"error": "no card"}):
        page.click("Archive")
        assert "needs a card" in page.text()
    empty = {"messages": [], "searchedTo": "2026-01-05", "olderExists": True, "nextBefore": "1"}
    with page.answering(200, empty):
        page.click("History")
        assert "Searched back to 2026-01-05" in page.text()
        assert page.browser.find_element(By.ID, "older").is_displayed()


def test_every_panel_on_native(browser, backends, tmp_path):
    live_a_little(backends["native"], tmp_path)
    with served("--target", "native", "--state", tmp_path) as device:
        page = Page(browser, device)
        page.look(900, "light")
        page.open(f"#token={device['token']}")
        assert browser.current_url == f"{device['http']}/#overview"
        assert "21 of 5000" in page.text()
        check_facts(page)
        check_cortex(page)
        check_every_panel(page)
        check_archive(page)
        check_history(page)
        check_mind(page)
        check_settings(page)
        check_agents(page)
        check_flushing(page)
        # After the flush, because embedding again takes about a second a fact.
        check_embedding(page)
        check_deleting_all(page)
        check_rare_answers(page)


def test_signing_in_to_a_new_model(browser):
    with served("--target", "model") as device:
        page = Page(browser, device)
        page.open()
        page.enter("Token", "wrong")
        page.click("Sign in", fails=True)
        assert "401: wrong or missing token" in page.text("#error")
        page.enter("Token", device["token"])
        page.click("Sign in")

        page.open()
        for panel in PANELS:
            page.click(panel)
        page.click("Facts")
        page.enter("New fact", MARKUP)
        page.click("Add")
        assert page.rows() == [MARKUP]
    page.click("Overview")
    assert "The device does not answer." in page.problem()
    page.click("Sign out")
    assert page.script("return sessionStorage.length") == 0
    assert MARKUP not in page.script("return document.body.textContent")
