"""The residency actor: which model may take how much memory."""
