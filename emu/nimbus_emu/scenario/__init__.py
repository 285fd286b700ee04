"""The scenario language: reading it, checking it, and matching its expectations."""
