"""Questions, and what counts as an answer to each."""
