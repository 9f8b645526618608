CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    -- A hash of the design. An unfinished run with the same one is resumed.
    fingerprint TEXT NOT NULL,
    started TEXT NOT NULL,
    finished TEXT,
    command TEXT,
    models TEXT NOT NULL,
    versions TEXT NOT NULL,
    design TEXT NOT NULL
);

-- Calls form a tree. A request as sent is its ancestors' messages and texts, then its own messages.
CREATE TABLE calls (
    id INTEGER PRIMARY KEY,
    run TEXT NOT NULL REFERENCES runs (id),
    role TEXT NOT NULL,
    model TEXT NOT NULL,
    thread TEXT NOT NULL,
    key TEXT NOT NULL,
    step TEXT NOT NULL,
    parent INTEGER REFERENCES calls (id),
    outcome TEXT NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cache_read_tokens INTEGER NOT NULL,
    cache_write_tokens INTEGER NOT NULL,
    -- In US dollars; NULL when the price is unknown.
    cost REAL,
    seconds REAL NOT NULL,
    detail TEXT NOT NULL,
    text TEXT NOT NULL,
    messages TEXT NOT NULL,
    logprobs TEXT,
    sent TEXT NOT NULL,
    reasoning TEXT NOT NULL,
    raw TEXT NOT NULL,
    UNIQUE (run, role, model, thread, key)
);
