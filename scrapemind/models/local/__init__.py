"""Download, convert and run the models that work on this CPU."""
