PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE corrections (
        id INTEGER PRIMARY KEY AUTOINCREMENT, remedy TEXT NOT NULL, target TEXT NOT NULL,
        value TEXT NOT NULL, paper TEXT NOT NULL, made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
    );
INSERT INTO "corrections" VALUES(1,'points','1a','4','','2027-01-02 08:34:22');
CREATE TABLE exam (secret TEXT NOT NULL, settings TEXT NOT NULL, slots TEXT NOT NULL, printing TEXT NOT NULL DEFAULT '{}');
INSERT INTO "exam" VALUES('fixture','{"title":"Midterm examination","instructions":"","time":5,"paper":"a4","carried":"1","method":"0","due":"2026-03-02T10:00:59Z","bank":""}','[{"family": "returns.continuing", "points": "6", "givens": {"gamma": "1/2", "rewards": "1, 13, 13, ...", "times": ["2", "1", "0"], "change": "none"}}]','{"formats": ["html"], "formulas": [], "versions": "AB", "has_roster": true}');
CREATE TABLE last_marks (student TEXT PRIMARY KEY REFERENCES students, parts TEXT NOT NULL);
INSERT INTO "last_marks" VALUES('s1','{"1a": ["right", 4.0, 4.0, "26", "", "", ""], "1b": ["right", 2.0, 2.0, "26", "", "", ""], "1c": ["wrong", 1.0, 2.0, "15", "", "marked by hand", "Nearly."]}');
INSERT INTO "last_marks" VALUES('s2','{"1a": ["right", 4.0, 4.0, "26", "", "", ""], "1b": ["right", 2.0, 2.0, "26", "", "", ""], "1c": ["right", 2.0, 2.0, "14", "", "", ""]}');
CREATE TABLE questions (
        student TEXT NOT NULL, number INTEGER NOT NULL,
        shares TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (student, number)
    );
INSERT INTO "questions" VALUES('A',1,'2 2 2','{"family": "returns.continuing", "title": "Returns of a continuing task", "givens": {"gamma": "1/2", "rewards": "1, 13, 13, ...", "times": ["2", "1", "0"], "change": "none", "amount": "10", "layout": "list", "first": "R1", "story": "thermostat"}, "statement": "A thermostat brings a room to the right temperature, and then keeps it there. The rewards, in order, are $R_{1} = 1$. From $R_{2}$ on, every reward is $13$. The discount is $\\gamma = 0.5$, and the return from time $t$ is $G_t = R_{t+1} + \\gamma R_{t+2} + \\cdots$.", "figure": null, "parts": [{"label": "a", "prompt": "Find $G_{2}$.", "boxes": [{"step": "G_2", "kind": "number", "key": "26", "caption": "$G_{2} =$", "rules": {"variables": {}, "constants": {}, "forbid": [], "any_case": true, "bound": "", "approximate": false}}], "weight": 2, "columns": 0}, {"label": "b", "prompt": "Find $G_{1}$.", "boxes": [{"step": "G_1", "kind": "number", "key": "26", "caption": "$G_{1} =$", "rules": {"variables": {}, "constants": {}, "forbid": [], "any_case": true, "bound": "", "approximate": false}}], "weight": 2, "columns": 0}, {"label": "c", "prompt": "Find $G_{0}$.", "boxes": [{"step": "G_0", "kind": "number", "key": "14", "caption": "$G_{0} =$", "rules": {"variables": {}, "constants": {}, "forbid": [], "any_case": true, "bound": "", "approximate": false}}], "weight": 2, "columns": 0}], "solutions": ["A geometric series: $c + \\gamma c + \\gamma^2 c + \\cdots = \\frac{c}{1 - \\gamma}$.\n\n$$G_{2} = \\frac{R_{3}}{1 - \\gamma} = \\frac{13}{1 - 0.5} = 26$$", "Work backward: $G_t = R_{t+1} + \\gamma\\, G_{t+1}$.\n\n$$G_{1} = R_{2} + \\gamma\\,G_{2} = 13 + 0.5 \\cdot 26 = 26$$", "$$G_{0} = R_{1} + \\gamma\\,G_{1} = 1 + 0.5 \\cdot 26 = 14$$"]}');
INSERT INTO "questions" VALUES('B',1,'2 2 2','{"family": "returns.continuing", "title": "Returns of a continuing task", "givens": {"gamma": "1/2", "rewards": "1, 13, 13, ...", "times": ["2", "1", "0"], "change": "none", "amount": "5", "layout": "list", "first": "R1", "story": "plain"}, "statement": "An agent acts in a continuing task. The rewards, in order, are $R_{1} = 1$. From $R_{2}$ on, every reward is $13$. The discount is $\\gamma = 0.5$, and the return from time $t$ is $G_t = R_{t+1} + \\gamma R_{t+2} + \\cdots$.", "figure": null, "parts": [{"label": "a", "prompt": "Find $G_{2}$.", "boxes": [{"step": "G_2", "kind": "number", "key": "26", "caption": "$G_{2} =$", "rules": {"variables": {}, "constants": {}, "forbid": [], "any_case": true, "bound": "", "approximate": false}}], "weight": 2, "columns": 0}, {"label": "b", "prompt": "Find $G_{1}$.", "boxes": [{"step": "G_1", "kind": "number", "key": "26", "caption": "$G_{1} =$", "rules": {"variables": {}, "constants": {}, "forbid": [], "any_case": true, "bound": "", "approximate": false}}], "weight": 2, "columns": 0}, {"label": "c", "prompt": "Find $G_{0}$.", "boxes": [{"step": "G_0", "kind": "number", "key": "14", "caption": "$G_{0} =$", "rules": {"variables": {}, "constants": {}, "forbid": [], "any_case": true, "bound": "", "approximate": false}}], "weight": 2, "columns": 0}], "solutions": ["A geometric series: $c + \\gamma c + \\gamma^2 c + \\cdots = \\frac{c}{1 - \\gamma}$.\n\n$$G_{2} = \\frac{R_{3}}{1 - \\gamma} = \\frac{13}{1 - 0.5} = 26$$", "Work backward: $G_t = R_{t+1} + \\gamma\\, G_{t+1}$.\n\n$$G_{1} = R_{2} + \\gamma\\,G_{2} = 13 + 0.5 \\cdot 26 = 26$$", "$$G_{0} = R_{1} + \\gamma\\,G_{1} = 1 + 0.5 \\cdot 26 = 14$$"]}');
CREATE TABLE rulings (
        id INTEGER PRIMARY KEY, student TEXT NOT NULL REFERENCES students, label TEXT NOT NULL,
        typed TEXT NOT NULL, share TEXT, read_as TEXT NOT NULL, comment TEXT NOT NULL,
        made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
    );
INSERT INTO "rulings" VALUES(1,'s1','1c','15','1/2','','Nearly.','2027-01-02 08:34:21');
CREATE TABLE students (id TEXT PRIMARY KEY, name TEXT NOT NULL, details TEXT NOT NULL DEFAULT '{}');
INSERT INTO "students" VALUES('s1','Student One','{"id": "s1", "email": "s1@example.edu"}');
INSERT INTO "students" VALUES('s2','Student Two','{"id": "s2", "email": "s2@example.edu"}');
CREATE TABLE submissions (
        id INTEGER PRIMARY KEY, student TEXT NOT NULL REFERENCES students, source TEXT NOT NULL,
        received TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, answers TEXT NOT NULL
    , time TEXT, timing TEXT NOT NULL DEFAULT '');
INSERT INTO "submissions" VALUES(1,'s1','a.csv','2027-01-02T08:34:20.670623+00:00','{"1a": "26", "1b": "26", "1c": "15", "version": "A"}','2026-03-02T09:00:00+00:00','');
INSERT INTO "submissions" VALUES(2,'s1','a.csv','2027-01-02T08:34:20.670623+00:00','{"1a": "26", "1b": "26", "1c": "14", "version": "A"}','2026-03-02T11:00:00+00:00','');
INSERT INTO "submissions" VALUES(3,'s2','a.csv','2027-01-02T08:34:20.670623+00:00','{"1a": "26", "1b": "26", "1c": "14", "version": "B"}','2026-03-02T11:00:00+00:00','');
CREATE INDEX submissions_by_student ON submissions (student)
    ;
CREATE INDEX rulings_by_student ON rulings (student);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('corrections',1);
CREATE TABLE tags (tag TEXT PRIMARY KEY, data TEXT NOT NULL);
COMMIT;
