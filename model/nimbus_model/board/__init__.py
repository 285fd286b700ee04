"""The hardware under the model firmware: what `port.hpp` is to the C++ core."""
