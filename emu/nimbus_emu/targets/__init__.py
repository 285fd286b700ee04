"""What a scenario can run on."""
