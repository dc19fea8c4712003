"""What is worked out from a site's pages: boilerplate, duplicates, locales and quality."""
