"""Source code as plain facts: its functions, their ranking for a request, and edits. Nothing here knows a chat."""
