"""Who may use a device, and when: completions and deciders share it through a window scheduler."""
