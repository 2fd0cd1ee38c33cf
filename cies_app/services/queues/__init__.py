"""An assignment's hand-ins as a list, and the stored standing that keeps it quick."""
