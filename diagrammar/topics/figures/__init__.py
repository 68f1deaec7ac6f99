"""`draw`, `style` and `plot`: from statements and values to figures."""
