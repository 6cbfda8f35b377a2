import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizrl.errors import InputError
from quizrl.notation.tree import Rational
from quizrl.solvers import n_step_td, td_zero
from quizrl.theory.model_free.episodes import episode_of
from quizrl.theory.model_free.experience import read_episodes, write_episodes


@pytest.mark.parametrize(
    ("data", "written"),
    [
        ("A -> +1 -> B → −0.5 → end", "A, 1, B, -0.5"),
        ("A->-1->B", "A, -1, B"),
        ("A 1 B 0\nB 1/3\n", "A, 1, B, 0; B, 1/3"),
        ("(A 0 B 0), (B 1), (B 1)", "A, 0, B, 0; 2 x B, 1"),
        ("A 1 end B 2 end", "A, 1; B, 2"),
        ("3 times: (s', 1);", "3 x s', 1"),
        ("[['A', 1, 'B', 0], ['B', 2]]", "A, 1, B, 0; B, 2"),
        ("(A,u,2), (B,d,-2);", "A, u, 2, B, d, -2"),
        ("3 0 4 1 5", "3, 0, 4, 1, 5"),
        (["A", "u", "2", "B", "d"], "A, u, 2, B, d"),
        ([[["A", "1"]], [["B", "2"]]], "A, 1; B, 2"),
        ("(A, 1, B), (C, 2, A)", "A, 1, B; C, 2, A"),
        (["A 1", "B 2"], "A, 1; B, 2"),
        ([[["A", "u", "2"], ["B", "d", "0"]], [["B", "u", "1"]]], "A, u, 2, B, d, 0; B, u, 1"),
        # Samples
        ("(A, u, 1, B), (B, d, 2, end)", "A, u, 1, B, d, 2"),
        ("(A,u,1,B), (B,d,2)", "A, u, 1, B, d, 2"),
        ("A, u, 1, B, B, d, 2, C", "A, u, 1, B, d, 2, C"),
        ("A u B 1 B d C 2", "A, u, 1, B, d, 2, C"),
        ("A, u, B, 1; B, d, C, 2", "A, u, 1, B, d, 2, C"),
        ("A, u, 1, B; B, d, 2, C", "A, u, 1, B; B, d, 2, C"),
        ("A u B 1\n\nB d C 2", "A, u, 1, B, d, 2, C"),
        ("A u B 1\nB d C 2\n\nC u A 3", "A, u, 1, B, d, 2, C; C, u, 3, A"),
        ("⟨A, u, 1, B⟩ ⟨C, d, 2, A⟩", "A, u, 1, B; C, d, 2, A"),
        ("1. (A, 1, B)\n2. (B, 2, A)", "A, 1, B, 2, A"),
        ("(A, u, 1, B, d), (B, u, 2, A, d)", "A, u, 1, B, d; B, u, 2, A, d"),
        ("C, east, D, -1\nD, exit, x, +10", "C, east, -1, D, exit, 10"),
        ("terminal: T; A, 0, B, 1, T", "A, 0, B, 1"),
        ("Ep. 1: (A, u, B, 1) Ep. 2: (B, u, C, 1)", "A, u, 1, B; B, u, 1, C"),
        ("Step 1 (A, u, B, 1) Step 2: (B, u, C, 1)", "A, u, 1, B, u, 1, C"),
        ([["A", "u", "1", "B"], ["B", "d", "2", "None"]], "A, u, 1, B, d, 2"),
        ([[["A", "u", "1", "B"]], [["B", "d", "2", "C"]]], "A, u, 1, B; B, d, 2, C"),
        ("((1,1), N, (1,2), -1), ((1,2), exit, x, 5)", "1_1, N, -1, 1_2, exit, 5"),
        # Numbers as names
        ("(1, u, -1, 2), (2, d, 5, 3)", "1, u, -1, 2, d, 5, 3"),
        ("(1, u, 2, 0.5), (2, d, 3, 5)", "1, u, 0.5, 2, d, 5, 3"),
        ("(s, a, s', r): (1, u, 2, 5), (3, d, 1, 4)", "(s, a, r): 1, u, 5, 2; 3, d, 4, 1"),
        ("S_t A_t R_{t+1} S_{t+1}\n1 u 2 5", "1, u, 2, 5"),
        (
            "state,action,reward,next_state,done\n0,1,5,2,False\n2,0,7,3,True",
            "(s, a, r): 0, 1, 5, 2, 0, 7",
        ),
        ("t | s | a | r\n0 | A | u | 1\n1 | B | d | 2\n2 | C", "A, u, 1, B, d, 2, C"),
        ("(s, s', r): (A, B, 1), (B, end, 2)", "A, 1, B, 2"),
        ("episode,s,r,s'\n1,A,1.5E+00,B\n\n1,B,2,A\n2,A,3,end", "A, 1.5, B, 2, A; A, 3"),
        # Other layouts
        ("Ep 1: A -> B -> end (rewards: 2, -3)\nEp 2: B → A, reward 4.", "A, 2, B, -3; B, 4, A"),
        (r"$(1,1)_{-.04} \to (1,2)_{-.04} \to (4,3)_{+1}$", "1_1, -0.04, 1_2, -0.04, 4_3, 1"),
        ("[A; u, 4, A; u, 4, end]\n[A; d, 9, end]", "A, u, 4, A, u, 4; A, d, 9"),
        ("A+3 → B−4 → terminate\nB-2 → terminate", "A, 3, B, -4; B, -2"),
        (r"$(s_1, a_1, \mathbf{2}, \text{terminal})$", "s_1, a_1, 2"),
        ("| Episode | Count |\n|---|---|\n| A 0, B 0 | 1 |\n| B 1 | 6 |", "A, 0, B, 0; 6 x B, 1"),
        ("Episode\tSteps\n1\tA u B 1 · B d end 2\n2\tB u end 3", "A, u, 1, B, d, 2; B, u, 3"),
        # Dots
        ("A, 1, B, 2, A, 1, ...", "A, 1, B, 2, A, 1, B, ..."),
        ("C, 0, A, 1, A…", "C, 0, A, 1, A, ..."),
        ("A, 1, A, 2, A, 1, A, 2, ...; B, 1", "A, 1, A, 2, A, 1, A, 2, A, ...; B, 1"),
        ("(A, u, 1, B), (B, d, 2, A), ...", "A, u, 1, B, d, 2, A, u, ..."),
        ("A, 1, B, 2, A, 5, B, ...", "A, 1, B, 2, A, 5, B"),
    ],
)
def test_episodes_are_read_however_they_are_written(data, written):
    assert write_episodes(read_episodes(data)) == written
    assert read_episodes(written) == read_episodes(data)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A, 0,5, B, 1", "item 3 is '5' where a state is due"),
        ("A 1 B 2; A 1 B C", "episode 2, item 4 is 'C' where a reward"),
        ("A -1-> B 2", "put spaces around arrows"),
        ("(A 1 B 2", "brackets do not match"),
        ("101 x A 1 B 2", "more than 200 steps"),
        ("(A, 1), (B, 2)", "may be a step or a whole episode"),
        ("(1, u, 2, 5), (2, d, 1, 3)", r"may be \(s, a, r, s'\) or \(s, a, s', r\).*order first"),
        ("1, u, 2, 5; 2, d, 1, 3", "the rows do not tell which"),
        ("(1, 0, 2), (2, 5, 3)", "the rows do not tell which"),
        ("(A, B, 1), (B, end, 2)", r"or \(s, s', r\)"),
        ("(A, u, B, 1), (B, d, 2, C)", "sample 2, .* has 'C' where a reward is due"),
        ("(s, a, s', r): (A, u, B)", "has 3 items"),
        ("A, 1, B, 2, ...", "the dots do not tell"),
        ("A, 1, ..., B, 2", "dots may only come last"),
        ("Episode | Return\nA 1 B 2 | 3", "the column 'Return'"),
    ],
)
def test_a_bad_episode_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        read_episodes(text)


def test_a_method_that_needs_actions_says_so():
    with pytest.raises(InputError, match="needs the action of each step"):
        read_episodes("(A, 1, B), (B, 2, C)", needs_actions=True)


@given(
    st.data(), st.sampled_from(["AB", "12", "1G", "sx"]), st.sampled_from(["", "ud", "01", "ax"])
)
def test_what_is_written_is_read_back(data, states, actions):
    def some(items, count):
        return [data.draw(st.sampled_from(items)) for _ in range(count if items else 0)]

    episodes = []
    for length in some([1, 1, 2], *some([1, 2, 3], 1)):
        stop, rewards = data.draw(st.booleans()), some([Rational(1), Rational(-2)], length)
        taken = some(actions, length + (stop and data.draw(st.booleans())))
        episodes.append(episode_of(some(states, length + stop), rewards, taken))
    written = write_episodes(tuple(episodes))
    assert read_episodes(written) == tuple(episodes)
    assert read_episodes(written, bool(actions), is_one=True) == tuple(episodes)


def test_a_column_that_is_no_part_of_a_step_is_named():
    with pytest.raises(InputError, match="the column 'note'"):
        read_episodes("s, a, r, s', note\nA, u, 1, B, first")


@pytest.mark.parametrize("last", ["T", "Ter", "term"])
def test_a_last_state_that_may_be_terminal_is_asked_about_where_that_matters(last):
    first, episode = "A", f"A, 1, {last}"
    with pytest.raises(InputError, match=f"begin with 'terminal: {last};'"):
        td_zero(episode, alpha=1, values=5)
    with pytest.raises(InputError, match="whether it is terminal"):
        n_step_td(episode, n=2, alpha=1)
    assert td_zero(episode, alpha=1).answer.values[first] == 1
    assert td_zero(f"terminal: {last}; {episode}", alpha=1, values=5).answer.values[first] == 1
    assert td_zero(episode, alpha=1, values={first: 5, last: 5}).answer.values[first] == 6


@pytest.mark.parametrize("last", ["B", "G", "goal"])
def test_a_state_that_no_step_leaves_is_said_to_be_taken_as_not_terminal(last):
    episode, remedy = f"A, 1, {last}", f"begin with 'terminal: {last};'"
    found = td_zero(episode, alpha=1, values=5)
    assert found.answer.values == {"A": 6, last: 5}
    assert remedy in repr(found) and remedy in found._repr_markdown_()
    assert remedy in repr(n_step_td(episode, n=2, alpha=1))
    ended = td_zero(f"terminal: {last}; {episode}", alpha=1, values=5)
    assert ended.answer.values == {"A": 1} and not ended.notes


def test_a_last_state_that_some_step_leaves_is_not_terminal():
    found = td_zero("A, 1, B, 0, A", alpha=1, values=5)
    assert found.answer.values == {"A": 6, "B": 6} and not found.notes
