"""Stand-ins for the services that the firmware calls."""
