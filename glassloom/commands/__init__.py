"""What each command does, apart from `build`. `glassloom/cli.py` declares them."""
