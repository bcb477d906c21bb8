"""The machinery that finds and calls instruments, on the host and in the browser."""
