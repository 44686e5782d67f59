"""From sessions to tables and metrics."""
