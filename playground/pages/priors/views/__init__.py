"""The five views of the Priors page. Each shows Laplace beside Gaussian, on one dial of strengths."""
