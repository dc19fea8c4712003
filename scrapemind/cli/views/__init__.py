"""How results look to a person. A view is a function that writes one result onto a `Printout`."""
