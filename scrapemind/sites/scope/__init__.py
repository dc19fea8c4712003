"""What a crawl may take: its scope, the rules for a URL, robots.txt and sitemaps."""
