"""The steps that need Nimbus, one in each file."""
