"""Built-in products, fonts and icons, and turning 3D models into pictures."""
