"""Solvers that go straight to the optimum. Start at `optimum.solve`."""
