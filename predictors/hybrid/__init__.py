"""The default predictor: stored runs vote on each open step, and learned weights and trees combine the votes."""
