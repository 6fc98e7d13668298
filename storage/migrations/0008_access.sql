-- Who may call.

-- Written by ingestion. Rows are never deleted: once there is one, every
-- server on this database checks tokens.
CREATE TABLE tokens (
  project_id bigint NOT NULL REFERENCES projects,
  id bigint GENERATED ALWAYS AS IDENTITY,
  name text NOT NULL,
  secret_hash text NOT NULL,
  revoked boolean NOT NULL DEFAULT false,
  body bytea NOT NULL,  -- Token, without its id
  PRIMARY KEY (project_id, id)
);
CREATE INDEX tokens_by_secret ON tokens (secret_hash);
CREATE UNIQUE INDEX tokens_by_name ON tokens (project_id, name) WHERE NOT revoked;

-- Where each service is running: how processes find and recognise each other.
CREATE TABLE replicas (
  service text NOT NULL,
  address text NOT NULL,
  secret_hash text NOT NULL,
  seen_time timestamptz NOT NULL,
  PRIMARY KEY (service, address)
);
