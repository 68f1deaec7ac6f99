"""Conceptual spaces: convex regions of products of domains, and relations between them."""
