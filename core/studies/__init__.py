"""What the pages find out about an experiment, on top of `fit` and `path`."""
