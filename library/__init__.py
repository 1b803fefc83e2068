"""Skills: reading SKILL.md files and searching them."""
