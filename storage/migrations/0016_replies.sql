-- Replies on pull requests. Like `bindings`, these are not part of an archive.

-- Whether a repository's webhook works. Written by alerting, and by the process
-- that receives an event.
CREATE TABLE forge_webhooks (
  project_id bigint NOT NULL REFERENCES projects,
  destination text NOT NULL,
  heard boolean NOT NULL,  -- whether it has ever reported a comment
  -- When we posted the first comment since its last event.
  silent_since timestamptz,
  PRIMARY KEY (project_id, destination)
);

-- The replies that have been acted on. Written by alerting.
CREATE TABLE forge_replies (
  project_id bigint NOT NULL REFERENCES projects,
  destination text NOT NULL,
  comment_id bigint NOT NULL,
  answer text NOT NULL,  -- Markdown; empty if it gets none
  PRIMARY KEY (project_id, destination, comment_id)
);
