"""Which attempt counts, stored for each hand-in so that queues stay quick."""
