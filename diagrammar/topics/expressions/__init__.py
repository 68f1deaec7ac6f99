"""Names, calls, operators and comparisons, each sent to the topic of its values."""
