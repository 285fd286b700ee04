"""What a new folder holds."""

import json

from jinja2 import Environment, PackageLoader, StrictUndefined

from nimbus_emu.language.document import json_schema
from nimbus_emu.targets.native_build import DEBIAN_PACKAGES

FIRMWARE = "idf_component"
SCENARIOS = "scenarios"
SUITE = f"{SCENARIOS}/suite"
WORKFLOW = ".github/workflows/nimbus.yml"
SOURCE_SETTING = "NIMBUS_EMU_SOURCE"
_SCHEMA = "scenario.schema.json"


def starter_files(
    has_firmware: bool, source: str | None, has_suite: bool = False
) -> dict[str, bytes]:
    """By path. `source` is where the workflow installs nimbus-emu from, if that is known."""
    templates = Environment(
        loader=PackageLoader("nimbus_emu.starter"),
        undefined=StrictUndefined,
        # GitHub's own expressions have double braces.
        variable_start_string="<<",
        variable_end_string=">>",
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    workflow = templates.get_template("workflow.yml.jinja").render(
        firmware=FIRMWARE if has_firmware else None,
        scenarios=SCENARIOS,
        setting=SOURCE_SETTING,
        source=source,
        has_suite=has_suite,
        packages=DEBIAN_PACKAGES,
    )
    example = templates.get_template("example.yaml.jinja").render(schema=_SCHEMA)
    texts = {
        f"{SCENARIOS}/example.yaml": example,
        _SCHEMA: json.dumps(json_schema(), indent=1) + "\n",
        WORKFLOW: workflow,
        ".gitignore": templates.get_template("gitignore.jinja").render(firmware=FIRMWARE),
    }
    return {name: text.encode() for name, text in texts.items()}
