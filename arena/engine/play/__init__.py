"""The rules of play, one module for each chapter of the rule book."""
