"""Claims about entropy, information and divergence, read from a file."""
