"""Views of belief runs."""
