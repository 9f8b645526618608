-- The current fit of each model, for machines that share no folder.
CREATE TABLE fitted_guards (
    -- Of its file in HOME/guards/.
    name TEXT PRIMARY KEY,
    stored REAL NOT NULL,
    document TEXT NOT NULL
);
