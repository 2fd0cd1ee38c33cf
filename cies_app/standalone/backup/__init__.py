"""A site as a folder of plain files, the same whichever database and storage it came from."""
