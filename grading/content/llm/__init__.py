"""A school's own language model, behind an OpenAI-compatible address. Off unless it is named."""
