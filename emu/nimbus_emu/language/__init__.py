"""The scenario language: YAML with line numbers, values, matchers, and steps built from the
registered verbs. It checks files, and runs nothing.
"""
