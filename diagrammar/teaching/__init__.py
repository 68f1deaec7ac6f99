"""Notes, exercises, marking, and notebook and editor support."""
