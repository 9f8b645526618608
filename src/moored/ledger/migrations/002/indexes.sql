-- Every run that starts looks for an unfinished one with its design.
CREATE INDEX runs_by_fingerprint ON runs (fingerprint);
