"""Writes scenarios as YAML that is tidy to read and loads back unchanged."""

from typing import Any

import yaml

from nimbus_emu.language.step_yaml import simple_step


# Not libyaml's dumper, which writes every emoji as an escape.
class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def serialize(self, node: yaml.Node) -> None:
        """The scenario and its steps are blocks even where they would fit on a line."""
        if isinstance(node, yaml.MappingNode):
            lists = [value for key, value in node.value if key.value in ("steps", "recording")]
            steps = [step for value in lists for step in value.value]
            for block in (node, *steps):
                block.flow_style = False
        super().serialize(node)

    def represent_text(self, text: str) -> yaml.Node:
        # Only double quotes keep every line end and control character.
        style = None if text.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def as_yaml(data: Any) -> str:
    """Lists and mappings that hold only plain values take one line."""
    return yaml.dump(
        data,
        Dumper=_Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=2**30,
    )


def as_further_steps(steps: list[dict[str, Any]]) -> str:
    """The lines that continue a `steps:` list, so that a long one can be written in parts."""
    return "".join(
        simple_step(step) or as_yaml({"steps": [step]}).partition("\n")[2] for step in steps
    )
