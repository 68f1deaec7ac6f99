"""Small checkers that rebuild a problem from its claim and replay a certificate exactly."""
