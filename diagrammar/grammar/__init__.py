"""The Lark grammar of `.diag`, and syntax trees with spans."""
