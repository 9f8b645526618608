-- What each sender last said about an answer.
CREATE TABLE guard_feedback (
    answer TEXT NOT NULL,
    sender TEXT NOT NULL,
    given REAL NOT NULL,
    -- NULL once it is withdrawn.
    correct INTEGER,
    topic TEXT,
    PRIMARY KEY (answer, sender)
);
INSERT INTO guard_feedback (answer, sender, given, correct)
SELECT id, 'unknown', 0, correct FROM guard_answers WHERE correct IS NOT NULL;
CREATE INDEX guard_feedback_by_sender ON guard_feedback (sender, answer) WHERE correct IS NOT NULL;

-- With `correct`, this follows from the latest feedback that stands: the topic under which it is counted.
ALTER TABLE guard_answers ADD COLUMN filed_under TEXT;
UPDATE guard_answers SET filed_under = substr(topic, 1, 200) WHERE correct IS NOT NULL AND topic IS NOT NULL;
DROP INDEX guard_outcomes_by_topic;
CREATE INDEX guard_outcomes_by_model ON guard_answers (model) WHERE correct IS NOT NULL;

-- Running sums of the above, so that no request counts rows. The empty topic is all topics together.
CREATE TABLE guard_tallies (
    model TEXT NOT NULL,
    topic TEXT NOT NULL,
    right_answers INTEGER NOT NULL,
    answers INTEGER NOT NULL,
    PRIMARY KEY (model, topic)
);
INSERT INTO guard_tallies (model, topic, right_answers, answers)
SELECT model, '', sum(correct), count(*) FROM guard_answers WHERE correct IS NOT NULL GROUP BY model
UNION ALL
SELECT model, filed_under, sum(correct), count(*) FROM guard_answers WHERE filed_under IS NOT NULL
GROUP BY model, filed_under;

-- When an answer's text was removed. Its figures stay only if it has feedback.
ALTER TABLE guard_answers ADD COLUMN forgotten TEXT;
CREATE INDEX guard_answers_by_age ON guard_answers (asked) WHERE forgotten IS NULL;
