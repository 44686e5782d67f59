"""Training a parser on a frozen encoder."""
