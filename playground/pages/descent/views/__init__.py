"""The views of the Descent page. Each follows from a lab, an experiment and options."""
