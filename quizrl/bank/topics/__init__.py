"""What the families of one topic share: stories, wording, figures and random models."""
