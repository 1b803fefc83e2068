"""`tandem serve` as a service of its user, which the system starts and restarts."""
