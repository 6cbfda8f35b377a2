"""The trainer in the browser. Each page reads its form, calls `practice`, and shows the result."""
