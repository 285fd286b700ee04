"""The model providers, which answer from a scenario's scripts."""
