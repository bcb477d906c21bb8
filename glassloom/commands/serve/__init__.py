"""`serve`: a static host, a warm builder, and a page that follows each save."""
