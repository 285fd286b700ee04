"""A verb of our own: `remind: {text, minutes}` sets a reminder and waits for it."""

from nimbus_emu import SECOND, Location, Node, Text, Verb, check


class Remind(Node):
    text: Text
    minutes: int = 1


class RemindVerb(Verb):
    """Sets a reminder, and waits until it has been delivered."""

    NAME, BODY = "remind", Remind

    def run(self, body: Remind, at: Location) -> None:
        self.do({"mcp": {"tool": "reminder.add", "args": body.model_dump()}}, at)
        self.bench.timeline.sleep((body.minutes * 60 + 10) * SECOND)
        left = self.do({"mcp": {"tool": "reminder.list"}}, at).text
        check("the waiting reminders", {"not_contains": body.text}, left, at)
