-- Many ledgers may be copied into this one, and their rows keep their numbers: judges' calls, labels and
-- exports refer to them. So a call's id is unique only within its run, and a record's on its machine.
ALTER TABLE calls DROP CONSTRAINT calls_parent_fkey;
ALTER TABLE calls DROP CONSTRAINT calls_pkey;
ALTER TABLE agent_notes DROP CONSTRAINT agent_notes_record_id_fkey;
ALTER TABLE agent_notes DROP CONSTRAINT agent_notes_pkey;
ALTER TABLE agent_records DROP CONSTRAINT agent_records_pkey;

-- SQLite ends every index with the rowid by itself.
DROP INDEX guard_outcomes_by_guard;
CREATE INDEX guard_outcomes_by_guard ON guard_answers (guard, rowid) WHERE correct IS NOT NULL;
