import inspect
import re
from datetime import date, datetime

import pytest
from anthropic.resources.messages.messages import DEPRECATED_MODELS
from openai.types import audio_model, embedding_model
from openai.types.audio import speech_model
from openai.types.shared import chat_model

from nimbus_emu.nimbus.services.shutdowns import SHUTDOWNS, shutdown_warnings
from nimbus_emu.plugins import Project
from tests.support import changed_firmware

SETTINGS = Project().data("settings.json")


@pytest.fixture(scope="module")
def announced():
    days = {
        model: datetime.strptime(re.sub(r"(?<=\d)[a-z]+", "", day), "%B %d, %Y").date()
        for model, day in DEPRECATED_MODELS.items()
    }
    for module in (chat_model, audio_model, speech_model, embedding_model):
        for note in " ".join(inspect.getsource(module).split()).split(" - ")[1:]:
            if day := re.search(r"shutdown date: ([0-9-]{10})", note):
                days |= dict.fromkeys(re.findall(r'"([^" ]+)"', note), date.fromisoformat(day[1]))
    return days


def test_the_table_agrees_with_the_sdks(announced):
    in_both = SHUTDOWNS.keys() & announced.keys()
    assert len(in_both) > 15
    assert {model: announced[model] for model in in_both}.items() <= SHUTDOWNS.items()


def test_no_default_is_to_be_shut_down_but_openais_speech_which_has_no_successor(announced):
    defaults = {str(rules.get("default")).rpartition("/")[2] for rules in SETTINGS.values()}
    assert defaults & announced.keys() <= {SETTINGS["oaiTtsModel"]["default"]}


@pytest.mark.parametrize(
    ("today", "said"),
    [(date(2026, 9, 1), []), (date(2026, 12, 10), ["will be"]), (date(2026, 12, 11), ["was"])],
)
def test_a_shutdown_is_warned_of_from_ninety_days_before(today, said):
    warnings = shutdown_warnings({"oaiModel": {"default": "gpt-5-mini"}}, today)
    assert re.findall("(will be|was) shut down on 2026-12-11", "".join(warnings)) == said


def test_doctor_reads_a_copys_defaults(cli, tmp_path):
    firmware = changed_firmware(tmp_path, "data/settings.json", "gpt-6.1-terra", "gpt-4")
    assert "the default of oaiModel, gpt-4, " in cli("doctor", "--firmware", firmware).output
