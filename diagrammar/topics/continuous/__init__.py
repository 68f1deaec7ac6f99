"""Formulas, distributions and questions about real wires."""
