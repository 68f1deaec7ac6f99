"""Claims about dynamical systems that need a search, or a proof for all parameters."""
