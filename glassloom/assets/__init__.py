"""What pages load besides their own HTML. Start at `collect.py`."""
