"""Proofs from assumed equations, by convex rewriting of wirings."""
