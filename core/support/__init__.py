"""Plumbing that is no part of the mathematics."""
