"""What a scenario can run on. Each target declares its options, its check for `doctor` and its
factory, and knows no scenario.
"""
