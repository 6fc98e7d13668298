-- When each token was last used, to within a minute. Every service writes it.
ALTER TABLE tokens ADD COLUMN last_use_time timestamptz;
