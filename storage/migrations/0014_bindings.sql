-- The repository that each project's admin chose. Written by alerting. It is
-- not part of an archive.
CREATE TABLE bindings (
  project_id bigint PRIMARY KEY REFERENCES projects,
  forge text NOT NULL,  -- the name of a [[forge]] table
  repository_id bigint NOT NULL,
  -- These two are as the forge last gave them.
  repository text NOT NULL,
  default_branch text NOT NULL,
  UNIQUE (forge, repository_id)
);
