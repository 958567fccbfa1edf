"""Results and progress, as the terminal and report.html show them."""
