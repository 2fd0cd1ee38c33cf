"""A small LMS with people, modules, a shell and a storage of its own, which embeds CIES."""
