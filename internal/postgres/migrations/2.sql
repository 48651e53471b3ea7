-- What searches know a game by. It counts only while summarized is the game's
-- version: during an upgrade, an older node may append and leave it behind.
alter table boardd.games add column summary bytea, add column summarized bigint;
