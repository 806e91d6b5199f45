-- The catalog. Each dimension also gets four tables of its own in hindsight_store, typed by its
-- definition, and its relations for users in dimensions.
create schema hindsight_store;
create schema dimensions;

create table hindsight.dimension (
    id                 bigint generated always as identity primary key,
    name               text collate "C" not null unique,
    definition         jsonb       not null,
    revision           bigint      not null,
    revised_at         timestamptz not null,
    last_column_id     integer     not null,
    last_surrogate_key bigint      not null,
    -- False until the first write, which fills the tables and then builds their indexes.
    populated          boolean     not null
);

create table hindsight.load (
    id                bigint generated always as identity primary key,
    dimension_id      bigint      not null references hindsight.dimension on delete cascade,
    mode              text        not null,
    status            text        not null,
    label             text,
    loaded_by         text        not null,
    received_at       timestamptz not null,
    finished_at       timestamptz,
    effective_at      timestamptz,
    effective_day     date,
    -- The range of the times at which its rows hold.
    earliest_time     timestamptz,
    latest_time       timestamptz,
    -- Whether it is in the journal. If so, the revision that it made is also its place in arrival.
    journaled         boolean     not null,
    revision          bigint,
    reverted_revision bigint,
    rows_read         bigint      not null,
    rows_suppressed   bigint      not null,
    batch_members     bigint      not null,
    idempotency_key   text,
    request_digest    text,
    problem           jsonb,
    -- Refreshed while it waits or runs, so that a load whose instance died can be told from a slow one.
    phase             text,
    seen_at           timestamptz not null default now()
);
create index on hindsight.load (dimension_id, id);
create index on hindsight.load (dimension_id, latest_time);
create index on hindsight.load (dimension_id) where journaled and (mode <> 'INCREMENTAL' or status = 'REVERTED');
create index on hindsight.load (seen_at) where status in ('QUEUED', 'RUNNING');
create unique index on hindsight.load (dimension_id, idempotency_key) where idempotency_key is not null;

-- The days that have an active full load. One that is superseded shares its day with the one that is not.
create view hindsight.snapshot_day as
select distinct dimension_id, effective_day as day
from hindsight.load snapshot
where journaled and mode = 'FULL' and status = 'APPLIED'
  and not exists (
      select from hindsight.load reload
      where reload.dimension_id = snapshot.dimension_id and reload.revision > snapshot.revision
        and reload.journaled and reload.mode = 'RELOAD' and reload.status = 'APPLIED');

create table hindsight.revision (
    id                bigint generated always as identity primary key,
    dimension_id      bigint      not null references hindsight.dimension on delete cascade,
    number            bigint      not null,
    cause             text        not null,
    load_id           bigint,
    made_at           timestamptz not null,
    made_by           text        not null,
    members_new       bigint      not null,
    members_updated   bigint      not null,
    members_deleted   bigint      not null,
    members_unchanged bigint      not null,
    versions_added    bigint      not null,
    versions_changed  bigint      not null,
    versions_removed  bigint      not null,
    unique (dimension_id, number)
);
create index on hindsight.revision (dimension_id, made_at);

-- A cache: the key and fingerprint of every row of one full load, in key order.
create table hindsight.digest_page (
    dimension_id bigint  not null references hindsight.dimension on delete cascade,
    page         integer not null,
    arrival      bigint  not null,
    content      bytea   not null,
    primary key (dimension_id, page)
);
-- Fingerprints do not compress.
alter table hindsight.digest_page alter content set storage external;

create table hindsight.erased_member (
    dimension_id bigint not null references hindsight.dimension on delete cascade,
    key_hash     bytea  not null,
    primary key (dimension_id, key_hash)
);

-- All that stays of an erased member's rows: their keys, and the revisions over which each stood.
create table hindsight.erased_version (
    dimension_id      bigint not null references hindsight.dimension on delete cascade,
    surrogate_key     bigint not null,
    written_revision  bigint not null,
    replaced_revision bigint not null,
    primary key (dimension_id, surrogate_key, written_revision)
);

-- What the service makes for itself and all its instances share: the salt of callers' names, and the digest of the
-- admin key that it makes when it is given none.
create table hindsight.secret (
    name  text primary key,
    value text not null
);

create table hindsight.source (
    dimension_id  bigint primary key references hindsight.dimension on delete cascade,
    definition    jsonb   not null,
    reads_by_date boolean not null default false,
    -- The first firing that has not had its run. It moves on only when that run has ended.
    next_run      timestamptz,
    claimed_until timestamptz,
    failed_tries  integer not null default 0,
    retry_at      timestamptz,
    last_load_id  bigint,
    flag_failure  text
);
