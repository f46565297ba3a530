"""What the end-to-end tests share. The fixtures that start and stop servers are in conftest.py."""
