"""Looking after an installation: examining it, backing it up and migrating it."""
