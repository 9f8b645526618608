CREATE INDEX runs_by_fingerprint ON runs (fingerprint);

-- Set only for the calls of a guard's answers. Their run never ends, so each has an age of its own.
ALTER TABLE calls ADD COLUMN asked TEXT;
UPDATE calls SET asked = coalesce(
    (SELECT asked FROM guard_answers WHERE guard_answers.id = calls.thread),
    (SELECT started FROM runs WHERE runs.id = calls.run)
) WHERE run IN (SELECT id FROM runs WHERE kind = 'ask');
CREATE INDEX calls_by_age ON calls (asked) WHERE asked IS NOT NULL;

-- What a run decided while it ran, such as the items that it drew. Its design cannot hold that, as the
-- design identifies the run.
CREATE TABLE decisions (
    run TEXT NOT NULL REFERENCES runs (id),
    name TEXT NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (run, name)
);
