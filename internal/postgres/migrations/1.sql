-- The secret from which seat tokens are derived.
create table boardd.secret (
    one    boolean primary key default true check (one),
    secret bytea not null
);

-- Creations and deletions lock this row, and so take turns.
create table boardd.totals (
    one   boolean primary key default true check (one),
    games bigint not null default 0
);
insert into boardd.totals default values;

-- The clock that games are timed by: it read uptime_nanos at read_at.
-- Every change to the nodes locks this row first.
create table boardd.clock (
    one          boolean primary key default true check (one),
    uptime_nanos bigint not null default 0,
    read_at      timestamptz not null default now()
);
insert into boardd.clock default values;

-- Serials and epochs come from one counter, so that the owner of a deleted
-- game cannot append to a new one that has its id.
create sequence boardd.counter;

-- Where each game's entries end, and who may add to them.
create table boardd.games (
    id         text collate "C" primary key,
    serial     bigint not null unique,
    version    bigint not null,
    epoch      bigint not null,
    flag_nanos bigint -- the uptime at which the running clock reaches zero
) with (fillfactor = 70);
create index on boardd.games (flag_nanos) where flag_nanos is not null;

create table boardd.entries (
    serial  bigint,
    version bigint,
    entry   bytea not null, -- a boardd.journal.v1.Entry
    primary key (serial, version)
);

-- The creation and deletion of deleted games, so that both can be sent again.
create table boardd.tombstones (
    game_id    text collate "C",
    request_id bytea,
    entry      bytea not null,
    deleted_at timestamptz not null default now(),
    primary key (game_id, request_id)
);
create index on boardd.tombstones (deleted_at);

-- The servers that hold a lease.
create table boardd.nodes (
    id          text primary key,
    address     text not null, -- for its peers; empty if it serves alone
    grpc        text not null,
    joined_at   timestamptz not null default now(),
    renewed_at  timestamptz not null default now(),
    sound_at    timestamptz not null default now(), -- its last renewal at which every peer was answering it
    lease       interval not null,
    live_games  bigint not null default 0,
    moves       bigint not null default 0,
    unreachable text[] -- the nodes that do not answer this one
);
