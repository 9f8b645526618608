-- The entailment reader's scores, by a hash of the model and the two texts. Any row can be dropped.
CREATE TABLE entailments (
    key TEXT PRIMARY KEY,
    entails REAL NOT NULL,
    neutral REAL NOT NULL,
    contradicts REAL NOT NULL
);
