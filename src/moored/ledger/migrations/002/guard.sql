-- The `trust` field of each reply through the proxy, for looking up later.
-- A scored reply has the same id in guard_answers. An unscored one is only here.
CREATE TABLE guard_trust (
    id TEXT PRIMARY KEY,
    -- A hash of the id that the upstream gave its reply.
    reply TEXT,
    asked TEXT NOT NULL,
    document TEXT NOT NULL
);
CREATE INDEX guard_trust_by_reply ON guard_trust (reply);

-- A fit's figures and held-out answers. They rest on a file of labels, which the ledger does not hold.
CREATE TABLE guard_fits (
    run TEXT PRIMARY KEY REFERENCES runs (id),
    document TEXT NOT NULL
);
