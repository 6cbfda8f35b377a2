"""What all questions on a small MDP share."""
