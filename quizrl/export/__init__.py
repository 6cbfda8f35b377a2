"""An exam for Moodle, Canvas and Gradescope."""
