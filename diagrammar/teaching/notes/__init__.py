"""Checked lecture notes: Markdown in, and HTML, PDF, LaTeX or slides out."""
