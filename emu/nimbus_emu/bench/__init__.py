"""One device under test: its time, power, console and HTTP, and the loop that runs steps on it."""
