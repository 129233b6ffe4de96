"""Solvers turn an objective into a trace of parameters."""
