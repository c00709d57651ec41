"""Research with consent. No answer or sample reaches help, mastery, a qualification or a predictor."""
