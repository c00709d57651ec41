"""Making products: from CAD, a parts list or a shown build, through drafts, to published revisions."""
