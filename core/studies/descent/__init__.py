"""The computations behind the Descent page."""
