import graphlib
import json
import re

import jsonschema

from nimbus_emu.language.discovery import SHIPPED, find_scenarios
from nimbus_emu.language.document import json_schema
from nimbus_emu.language.yaml_source import Source
from tests.support import ROOT


def modules(folder, *suffixes):
    files = (path for path in folder.rglob("*") if path.suffix in suffixes)
    return {path.relative_to(folder).with_suffix("") for path in files if path.stem != "__init__"}


def test_model_has_the_modules_of_the_core():
    core = modules(ROOT / "idf_component/core", ".cpp", ".hpp")
    # The model has no fallible buffers, no real TLS to carry over a serial line, no C++ port,
    # and no user's code to hold to the one-writer rule.
    unmodelled = {"util/buffer", "net/tunnel", "app/port_check", "store/one_writer"}
    model = modules(ROOT / "model/nimbus_model/firmware", ".py")
    assert {path.as_posix() for path in core ^ model} == unmodelled


def includes_in(folder):
    files = [path for path in folder.rglob("*.[ch]pp") if "build" not in path.parts]
    return {name for path in files for name in re.findall(r"#include (\S+)", path.read_text())}


def test_the_core_includes_only_what_every_platform_has():
    core = ROOT / "idf_component/core"
    own = {f'"{path.relative_to(core).as_posix()}"' for path in core.rglob("*.hpp")}
    libraries = r"<(cJSON|http_parser|mbedtls/\w+|psa/crypto)\.h>"
    sockets = r"<(fcntl|netdb|unistd|netinet/\w+|sys/(select|socket))\.h>"
    # Tasks, time and files come from the port.
    standard = r"<(?!(thread|future|chrono|fstream|filesystem|iostream)>)\w+>"
    allowed = re.compile("|".join((libraries, sockets, standard)))
    others = {name for name in includes_in(core) - own if not allowed.fullmatch(name)}
    assert others == {'"limits.hpp"', '"port.hpp"', '"sdkconfig.h"'}


def test_the_ports_hold_no_behaviour_of_the_core():
    of_the_core = {name for name in includes_in(ROOT / "idf_component/port") if name[0] == '"'}
    nested = {name.strip('"') for name in of_the_core if "/" in name}
    assert {name for name in nested if not name.startswith("util/")} == {"app/firmware.hpp"}


def test_published_schema_is_current():
    published = json.loads((ROOT / "docs/scenario.schema.json").read_text())
    assert published == json_schema(), "run: nimbus-emu schema > docs/scenario.schema.json"


def test_schema_accepts_the_shipped_suite_and_refuses_a_typo():
    validator = jsonschema.Draft202012Validator(json_schema())
    for path in find_scenarios([SHIPPED]):
        validator.validate(Source.read(path).data)
    assert not validator.is_valid({"steps": [{"turn": {"say": "Hi", "expcet": {}}}]})


def test_the_cores_folders_include_each_other_one_way():
    folders = (ROOT / "idf_component/core").iterdir()
    used = {
        folder.name: {name[1:].partition("/")[0] for name in includes_in(folder) if name[0] == '"'}
        - {folder.name}
        for folder in folders
    }
    assert "provider" in used["agent"]
    graphlib.TopologicalSorter(used).prepare()
