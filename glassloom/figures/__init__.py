"""Running instruments for the build: checking them, drawing their states, and remembering the results."""
