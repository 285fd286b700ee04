"""The `agent` step, which scripts a sub-agent."""

from pydantic import Field

from nimbus_emu.scenario.expectations import ExpectedData, ExpectedText
from nimbus_emu.scenario.values import Duration, Node, Text


class SubAgentExpect(Node):
    brief: ExpectedText = None
    """The task with its skill and documents."""
    request: ExpectedData = None
    provider: ExpectedText = None
    cancelled: bool | None = None


class SubAgent(Node):
    task: Text = ""
    """A part of its brief, which tells it from other sub-agents."""
    result: Text | None = None
    fails: bool = False
    takes: Duration = 30_000_000
    checks: SubAgentExpect = Field(default_factory=SubAgentExpect, alias="expect")
    """Checked when the scenario ends."""
