"""`tandem bench`, and its suites for speed and cost."""
