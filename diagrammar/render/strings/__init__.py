"""String diagrams: a term becomes a plan of cells and strands, which is placed and drawn."""
