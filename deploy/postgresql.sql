-- Run once by a superuser, with WOZLINE_DATABASE_PASSWORD in the environment: psql -f postgresql.sql
\set ON_ERROR_STOP on
\getenv password WOZLINE_DATABASE_PASSWORD

CREATE ROLE wozline LOGIN PASSWORD :'password';
CREATE DATABASE wozline OWNER wozline ENCODING 'UTF8' TEMPLATE template0;
REVOKE ALL ON DATABASE wozline FROM PUBLIC;

-- An erasure may end the write-ahead log's file, which is then deleted instead of being kept for reuse.
ALTER SYSTEM SET wal_recycle = off;
GRANT pg_checkpoint TO wozline;
-- The server's log would otherwise quote the row of a failed statement.
ALTER ROLE wozline SET log_error_verbosity = terse;
SELECT pg_reload_conf();

\connect wozline
GRANT EXECUTE ON FUNCTION pg_switch_wal() TO wozline;
