"""What each result says to a person or a program, whichever front end shows it."""
