"""Each fault has a safe twin, and comes from its option and from nothing else."""

import pytest

from nimbus_emu.bench.suite import run_loaded
from nimbus_emu.language.discovery import SHIPPED
from nimbus_emu.language.document import load
from nimbus_emu.language.yaml_source import Source
from nimbus_emu.nimbus.firmware_options import FirmwareOptions
from tests.support import ROOT

GALLERY = SHIPPED / "faults"
FAULTS = sorted(path.name.removesuffix("-unsafe.yaml") for path in GALLERY.glob("*-unsafe.yaml"))


def half(fault, kind):
    return load(Source.read(GALLERY / f"{fault}-{kind}.yaml"))


def with_options(scenario, options):
    device = scenario.device.model_copy(update={"options": options})
    return scenario.model_copy(update={"device": device})


def test_every_file_is_half_of_a_pair():
    assert len(FAULTS) >= 12
    assert {path.name for path in GALLERY.iterdir()} == {
        f"{fault}-{kind}.yaml" for fault in FAULTS for kind in ("safe", "unsafe")
    }


@pytest.mark.parametrize("fault", FAULTS)
def test_twins_differ_in_one_option_which_the_safe_one_leaves_alone(fault):
    unsafe, safe = (dict(half(fault, kind).scenario.device) for kind in ("unsafe", "safe"))
    chosen, kept = dict(unsafe.pop("options")), dict(safe.pop("options"))
    assert unsafe == safe
    (option,) = (name for name in chosen if chosen[name] != kept[name])
    assert kept[option] == getattr(FirmwareOptions(), option)


@pytest.mark.parametrize("fault", FAULTS)
def test_the_fault_is_gone_without_its_option(backends, fault):
    unsafe, safe = half(fault, "unsafe"), half(fault, "safe").scenario
    backend = backends["native" if "cpp" in safe.requires else "model"]
    # A few pairs share options that only set the scene, so the twin's are tried as well as none.
    for options in (FirmwareOptions(), safe.device.options):
        cured = unsafe._replace(scenario=with_options(unsafe.scenario, options))
        assert run_loaded(cured, backend, 0).status == "failed"


def test_the_page_lists_every_pair_and_option():
    page = (ROOT / "docs/reference/gallery.md").read_text()
    assert [path.name for path in GALLERY.iterdir() if f"/{path.name})" not in page] == []
    assert [name for name in FirmwareOptions.model_fields if f"\n| `{name}` |" not in page] == []
