-- Each feed can have a source.
alter table hindsight.source
    drop constraint source_pkey,
    add column id            bigint generated always as identity primary key,
    add column feed_id       integer not null default 1,
    -- Its runs are its feed's loads from a source that have a higher id than this.
    add column after_load_id bigint  not null default 0,
    add unique (dimension_id, feed_id);
alter table hindsight.source
    alter column feed_id drop default,
    alter column after_load_id drop default;

-- Format 1 noted the last run, and did not mark it as a source's if it had failed or was reverted.
update hindsight.load set origin = 'SOURCE' where id in (select last_load_id from hindsight.source);
update hindsight.source set after_load_id = coalesce(
    last_load_id - 1, (select max(id) from hindsight.load where dimension_id = source.dimension_id), 0);
alter table hindsight.source rename column last_load_id to flag_failure_load_id;
create index on hindsight.load (dimension_id, feed_id, id) where origin = 'SOURCE';

-- How far each run of a source with a watermark has read. It is written in the load's transaction.
create table hindsight.watermark (
    dimension_id    bigint  not null references hindsight.dimension on delete cascade,
    feed_id         integer not null,
    -- Stands for the connection, the table or query, and the column. Only values of one scale can be compared.
    scale           uuid    not null,
    revision        bigint  not null,
    load_id         bigint  not null,
    highest         numeric,
    lowest_rejected numeric,
    -- Of the latest runs only: a fingerprint and a time for each row that the next run will read again.
    known_rows      bytea,
    primary key (dimension_id, feed_id, scale, revision)
);
create index on hindsight.watermark (dimension_id, feed_id, scale, highest);
create index on hindsight.watermark (dimension_id, feed_id) where known_rows is not null;
