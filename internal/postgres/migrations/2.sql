-- What searches know a game by. It counts only while summarized is the game's
-- version: during an upgrade, an older node may append and leave it behind.
alter table boardd.games add column summary bytea, add column summarized bigint;

-- The latest changes of all games, as a ring. A deletion is a boardd.journal.v1.Change; the others name their entry.
create table boardd.changes (
    slot     integer primary key,
    position bigint not null,
    serial   bigint,
    version  bigint,
    deletion bytea
) with (fillfactor = 70);

-- It begins far past any position from another store, which so counts as lost.
create sequence boardd.positions;
select setval('boardd.positions', (extract(epoch from now()) * 1e6)::bigint);

-- The format of entries that a node reads. An older node gives none, and so cannot
-- join again: once the last has left, the others may write what it could not read.
alter table boardd.nodes add column format integer not null default 1;
alter table boardd.nodes alter column format drop default;
