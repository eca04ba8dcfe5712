"""The instruments for typed sentences. A page, a command and the API call the same function."""
