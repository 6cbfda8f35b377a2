"""Scanned papers: page images to answers.

What is stored, in exam.db and the folder `scans/` beside it:

    Layout      of each paper (`exams/layout.py`): its pages, and a `BoxPlace` for each box, with
                its page, its rectangle, its tick boxes and the working space above it
    Copy        one printed paper: its code, its name (a student's id, or a copy's number), the
                paper that it is a copy of, and its student once that is known
    Scan        one page as it came: a grey JPEG, its `State`, the copy and page that it is, the
                transform from that page's points to its pixels, a `ScannedBox` for each box, and
                where it has other writing
    Reading     of a box (`exams/submissions.py`): the likeliest text, its rivals with their odds,
                and any doubt. What a person has confirmed is kept beside it, and can be undone

From those, each copy that has a student is made into one ordinary submission, which is replaced
whenever they change. Marking tries each box's rivals (`exams/marks/rivals.py`), and leaves it
pending unless all earn the same points. So which boxes need a person is known after marking.

`ScanStore` lists what is left for a person, and `settle` has their decisions. After one,
`returns.grade(folder, progress, only_changed=True)` marks the papers that changed.
`pictures`, `settle.place` and `intake` need the extra `quizrl[scan]`. The rest does not.
`examples/simulated_scans.py` fills in an exam's papers and scans them, for tests.

| File | Job |
|---|---|
| `sources`, `images` | Find the scans among files, folders and zips; decode a page |
| `alignment` | A page's codes and corner marks, and so its transform |
| `ink` | What is written in and around a box, without the print |
| `handwriting`, `strays` | Where else a page is written on, and which empty boxes that may answer |
| `ticks`, `numbers`, `ids` | Read it |
| `strokes`, `recognizer`, `digits` | A number's shape, and two opinions on its digits |
| `pages`, `intake` | One page's whole reading; a run over many |
| `store`, `submissions`, `settle` | What is kept, its answers, and a person's decisions |
| `desk`, `returns` | Those decisions at the marking desk; each student's marked PDF |
"""
