-- A record's id is its number on its own machine. This names it among those of a whole team.
ALTER TABLE agent_records ADD COLUMN uid TEXT;
UPDATE agent_records SET uid = id || '@' || CAST(started_at * 1000000 AS BIGINT);
CREATE UNIQUE INDEX agent_records_by_uid ON agent_records (uid);

-- Counts the changes to a record, so that the later of two copies is known.
ALTER TABLE agent_records ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
-- The revision that the team's ledger was last sent.
ALTER TABLE agent_records ADD COLUMN shared_revision INTEGER NOT NULL DEFAULT 0;

ALTER TABLE agent_notes ADD COLUMN record_uid TEXT;
UPDATE agent_notes SET record_uid = (SELECT uid FROM agent_records WHERE agent_records.id = record_id);
CREATE UNIQUE INDEX agent_notes_by_uid ON agent_notes (record_uid, id);
