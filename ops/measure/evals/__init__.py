"""`tandem eval`: whether a package helps, measured on the user's own model."""
