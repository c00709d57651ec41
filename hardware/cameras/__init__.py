"""The camera contract and its drivers."""
