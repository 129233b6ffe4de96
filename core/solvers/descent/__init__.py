"""Gradient descent in all its forms, as one compiled loop."""
