"""The firmware, module for module as in `idf_component/core`, whose headers explain each."""
