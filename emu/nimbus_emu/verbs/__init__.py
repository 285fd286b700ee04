"""The steps and checks that work with any firmware, one in each file."""
