"""A class's grades, summed up or as a sheet."""
