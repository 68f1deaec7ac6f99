"""Other programs' files and objects: BIF, chyp, DisCoPy, NLTK and spreadsheets."""
