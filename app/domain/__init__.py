"""The field's words as plain types."""
