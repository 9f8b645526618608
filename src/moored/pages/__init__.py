"""What every product's views share: the HTML shell, charts, terminal text and numbers."""
