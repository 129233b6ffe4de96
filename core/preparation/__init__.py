"""From what the user passes to the checked, scaled problem that a solver is given."""
