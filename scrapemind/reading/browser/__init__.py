"""Running a page's JavaScript in headless Chromium, behind the same guard as every fetch."""
