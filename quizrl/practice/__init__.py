"""The trainer: what to practise next, one exercise, mock exams, and progress."""
