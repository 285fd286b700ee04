"""`run --html` in headless Chromium."""

import json

import pytest
from selenium.webdriver.common.by import By

MARKUP = '</pre></title><img src=x onerror="window.injected=1"><script>x</script>&amp;{{ 1 }}'
FAILING = """
    name: Forgets the kettle
    limits: {heap_floor: 40000}
    steps:
      - turn:
          say: My kettle is teal.
          llm: {reply: Noted., mem_write: [{content: The kettle is teal}]}
      - reboot: power
      - turn: {say: Which kettle is mine, llm: {reply: Teal.}, expect: {reply: Red.}}
"""


@pytest.fixture
def opened(cli, browser, tmp_path):
    """Runs the scenarios in `tmp_path`, and returns a function that reads the report's texts."""

    def texts(selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return browser.execute_script(script, selector)

    def open_report(*arguments):
        cli("run", tmp_path, "--html", tmp_path / "report.html", *arguments)
        browser.get((tmp_path / "report.html").as_uri())
        return texts

    return open_report


def test_a_failure_comes_first_and_tells_its_story(opened, browser, scenario, target):
    scenario("name: Fine\nsteps: [{wait: 1s}]", "a.yaml")
    scenario(FAILING, "b.yaml")
    scenario("steps: [{trun: 1}]", "c.yaml")
    texts = opened("--target", target, "-n", 2)
    assert texts("h2") == ["Forgets the kettle", "c", "Fine"]
    assert texts(".scenario[open] h2") == ["Forgets the kettle", "c"]
    assert "b.yaml:8: reply is not as expected" in texts("#s1 .message")[0]
    assert texts("#s1 :is(.said, .reply, .step code)") == [
        *("My kettle is teal.", "Noted.", "reboot: power", "Which kettle is mine", "Teal.")
    ]
    assert json.loads(texts("#s1 .json pre")[0])["mem_write"][0]["content"] == "The kettle is teal"
    (memories,) = (text for text in texts("#s1 .prompt pre") if text.startswith("## RELEVANT"))
    assert "The kettle is teal" in memories
    assert sum(line.startswith("READY") for line in texts("#s1 .log span")) == 2
    assert [title.split()[0] for title in texts("#s1 .reset title")] == ["POWERON"]
    legend = texts("#s1 figcaption")[0]
    assert "heap_floor 40,000 B" in legend
    assert "TLS sessions up to 2" in legend
    floor = browser.find_element(By.CSS_SELECTOR, "#s1 line.heap_floor").rect
    for name in ("heap", "largest"):
        curve = browser.find_element(By.CSS_SELECTOR, f"#s1 .curve.{name}").rect
        assert curve["width"] > floor["width"] / 2
        assert curve["y"] + curve["height"] < floor["y"]


def test_a_repeated_section_links_to_its_text(opened, browser, scenario):
    scenario(FAILING)
    opened()
    browser.find_elements(By.CSS_SELECTOR, ".prompt > summary")[1].click()
    browser.find_element(By.LINK_TEXT, "as in turn 1").click()
    assert browser.find_element(By.CSS_SELECTOR, ":target").text.startswith("## RULES")


def test_a_turn_cut_short_by_a_crash_is_shown(opened, scenario):
    scenario("""
        device: {options: {console_turn: main_loop}}
        steps: [{turn: {say: Slowly, via: serial, llm: {reply: Late}, delay: 20s}}]
    """)
    texts = opened()
    assert texts(".said, .outcome") == ["Slowly", "The turn did not end."]
    assert texts(".prompt pre")
    assert not texts(".json")
    assert "watchdog" in texts(".level-E")[0]


def test_markup_and_control_characters_stay_text(opened, browser, scenario):
    text, shown = f"{MARKUP}\x1b[2J\x07", f"{MARKUP}\\x1b[2J\\x07"
    turn = {"say": text, "llm": {"reply": text}, "via": "web"}
    steps = [{"turn": turn}, {"turn": {**turn, "expect": {"reply": "other"}}}]
    scenario(json.dumps({"name": text, "steps": steps}), "<b>.yaml")
    texts = opened()
    assert texts("h2, .said, .reply") == [shown] * 5
    for part in (".log", ".prompt"):
        assert MARKUP in texts(part)[0]
    assert texts("img, script, link, [src], [href]:not([href^='#'])") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_it_fits_a_phone_and_follows_the_colour_scheme(opened, browser, scenario):
    scenario(FAILING.replace("Noted.", "x" * 300))
    opened()
    browser.execute_script("document.querySelectorAll('details').forEach(e => e.open = true)")
    screen = {"width": 340, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    backgrounds = set()
    for scheme in ("dark", "light"):
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        body = browser.find_element(By.TAG_NAME, "body")
        backgrounds.add(body.value_of_css_property("background-color"))
    width = browser.execute_script("return document.documentElement.scrollWidth")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert width <= 340
    assert len(backgrounds) == 2
