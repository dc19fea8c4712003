"""Which lines are the main content, and what the page says about itself."""
