-- Work that a service committed together with its result. A subject has one
-- row, so newer work overtakes older, and one lease covers both.
CREATE TABLE outbox (
  project_id bigint NOT NULL REFERENCES projects,
  id bigint GENERATED ALWAYS AS IDENTITY,
  topic text NOT NULL,
  lane text NOT NULL,  -- a destination, or empty
  subject text NOT NULL,
  payload bytea NOT NULL,
  generation bigint NOT NULL DEFAULT 1,  -- raised when overtaken
  claims bigint NOT NULL DEFAULT 0,  -- tells one holder from the next
  lease_end timestamptz,
  attempts integer NOT NULL DEFAULT 0,
  due_time timestamptz NOT NULL DEFAULT now(),
  parked boolean NOT NULL DEFAULT false,
  last_error text NOT NULL DEFAULT '',
  create_time timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (project_id, id),
  UNIQUE (project_id, topic, lane, subject)
);
CREATE INDEX outbox_due ON outbox (topic, lane, due_time) WHERE NOT parked;

-- Queues whose receiver asked for a rest. One may serve several projects.
CREATE TABLE outbox_pauses (
  topic text NOT NULL,
  lane text NOT NULL,
  length interval NOT NULL,
  resume_time timestamptz NOT NULL,
  PRIMARY KEY (topic, lane)
);
