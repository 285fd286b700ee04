"""Finding and naming faults."""
