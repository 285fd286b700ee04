"""Whose fault it is, and the exit code that says so."""

Location = tuple[str | int, ...]


class NimbusError(Exception):
    exit_code = 1


class CheckFailed(NimbusError, AssertionError):
    """The firmware did not do what the scenario expects."""

    # What the step at `result_at` had got from the device all the same.
    result: object = None
    result_at: Location = ()

    def __init__(self, message: str, location: Location = ()) -> None:
        super().__init__(message)
        self.location = location


class Finding(CheckFailed):
    """A sanitizer or the check of the locks has stopped the firmware. Nothing excuses that."""


class BadInput(NimbusError):
    exit_code = 2


class TargetUnavailable(NimbusError):
    """The target could not start, or broke down for a reason that is not the firmware's."""

    exit_code = 3
