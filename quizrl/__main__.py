from quizrl.cli import main

main(prog_name="quizrl")
