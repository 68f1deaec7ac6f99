"""Searches for proofs and counterexamples. `trusted` replays what they find."""
