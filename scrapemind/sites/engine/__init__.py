"""The loop of a crawl: the frontier, the visits, and the workers that make them."""
