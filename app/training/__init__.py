"""The rules of a build and the coach. No Qt, so a whole build runs without a window."""
