"""Reading and checking the files of the chyp proof assistant."""
