"""The views of the Descent page. Each follows from a result cache, an experiment and options."""
