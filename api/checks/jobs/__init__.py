"""Small jobs on a project, which Tandem leads for a small model: find, show, rewrite, check, take back."""
