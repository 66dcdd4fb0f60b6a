"""Users' files: one streaming reader, and the writers for results."""
