"""The engines that run a scenario many times over: sweeps, headroom, diff and shrinking."""
