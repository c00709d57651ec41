"""Research studies. Nothing here reaches help, mastery or a qualification."""
