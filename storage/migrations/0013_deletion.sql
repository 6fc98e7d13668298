-- A deleted project's tokens stay as empty, revoked rows. Without them, a server
-- whose last project with tokens is deleted would admit everyone.
ALTER TABLE tokens DROP CONSTRAINT tokens_project_id_fkey;
