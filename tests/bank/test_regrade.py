"""Marking goes by fields and revisions, and not by wording."""

import hashlib
import json

import pytest
from conftest import DATA, run_json

import quizrl
from quizrl.bank import catalog
from quizrl.bank.record import Record
from quizrl.bank.regrade import current
from quizrl.bank.variant import Variant


def family(bank, revision, prompt, key):
    (bank / "own").mkdir(parents=True)
    text = f"questions: [{{prompt: {prompt}, key: {key}}}]\n"
    (bank / "own" / "one.yaml").write_text(text + f"revision: {revision}" * bool(revision))
    return catalog.load("own.one", bank)


@pytest.mark.parametrize(
    ("then", "now", "prompt", "counting"),
    [
        (0, 0, "Find G.", "15"),
        (0, 0, "Find H.", "14"),
        (0, 1, "Find G.", "15"),
        (0, 1, "Find H.", "14"),
        (0, 2, "Find G.", "14"),
        (1, 0, "Find H.", "14"),
        (1, 1, "Work out G.", "15"),
        (1, 2, "Find G.", "14"),
    ],
)
def test_a_new_key_counts_only_if_the_same_thing_is_asked(tmp_path, then, now, prompt, counting):
    stored = Record.of(Variant.of(family(tmp_path / "old", then, "Find G.", 14), {})).to_data()
    family(tmp_path / "new", now, prompt, 15)
    record, variant, note = current(stored, tmp_path / "new")
    assert record.parts[0].key == counting
    assert ("corrected" in note) == bool(variant) == (counting == "15")


def test_the_stored_key_counts_where_the_right_option_is_reworded():
    variant = quizrl.solve("dp.concepts", questions="two-algorithms")
    stored = Record.of(variant).to_data()
    rules = stored["parts"][0]["boxes"][0]["rules"]
    rules["options"] = [f"{option} As it was put then." for option in rules["options"]]
    record, solved, note = current(stored, None)
    assert (record.parts[0].key, solved) == (variant.parts[0].key, None)
    assert "the stored key counts" in note


def test_a_record_from_before_0_6_still_takes_none_for_infinity():
    stored = Record.of(quizrl.show("growth.function", 1)).to_data()
    fields = [part.pop("infinity") for part in stored["parts"]]
    assert "if-none" in fields
    assert [part.infinity for part in Record.from_data(stored).parts] == fields


def wording(name):
    """A digest of what a family asks: for a pool, every question in it."""
    family = catalog.load(name)
    variants = [quizrl.show(name, seed) for seed in range(3)]
    variants += [Variant.of(family, {})] if hasattr(family, "pool") else []
    texts = [[x.statement, *(part.prompt for part in x.parts)] for x in variants]
    return f"{family.revision} {hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:12]}"


def test_no_family_is_reworded_without_a_thought_for_its_revision():
    """If one now asks something else, raise its `revision`. Either way, update the file."""
    found = {name: wording(name) for name in catalog.family_ids()}
    assert found == json.loads((DATA / "revisions.json").read_text())


@pytest.mark.parametrize(("setting", "total"), [(", infinity: if-none", 2), ("", 0)])
def test_none_is_infinity_by_a_setting_and_not_by_the_prompt(exam, write, setting, total):
    question = f"prompt: Write oo if there is none., kind: integer, key: oo, points: 2{setting}"
    folder = exam(f"questions: [{{{question}}}]")
    [score] = run_json("grade", folder, write("a.csv", "student,1a\n1,none"))
    assert (score["total"], score["pending"]) == (total, not total)
