"""Why a file is not used, where staff and students must be told different things."""

from quizrl.errors import InputError


class Refusal(InputError):
    def __init__(self, for_staff: str, for_student: str) -> None:
        super().__init__(for_staff)
        self.for_student = for_student
