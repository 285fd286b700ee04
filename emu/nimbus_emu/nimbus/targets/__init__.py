"""The target that only Nimbus has: its Python model."""
