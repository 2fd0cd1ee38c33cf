"""The published recurrent model, kept as the measure that the shipped scorer has to beat."""
