-- A random number, by which a change differs from the one that a restored copy of
-- the database has at the same position. A node of schema 2 gives none.
alter table boardd.changes add column nonce integer;

-- For how long the clock has stood still at a reading, because some node was silent or none was serving.
create table boardd.outages (
    uptime_nanos bigint primary key,
    length       interval not null
);
