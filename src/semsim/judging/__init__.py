"""Human judgement: the judging page, agreement between judges, and building a similarity set."""
