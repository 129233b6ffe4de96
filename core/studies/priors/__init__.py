"""The computations behind the Priors page."""
