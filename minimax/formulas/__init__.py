"""Users' formulas, and the arithmetic of real numbers that they rest on."""
