"""Systems and circuits in the language."""
