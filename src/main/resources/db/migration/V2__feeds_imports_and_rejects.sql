-- Stored format 2. Each dimension's own tables follow at start-up, by its table_format. New columns have no defaults, so
-- that an instance of format 1 that is still running can no longer write.

alter table hindsight.dimension
    add column last_feed_id    integer not null default 1,
    add column table_format    integer not null default 1,
    add column version_count   bigint  not null default 0,
    -- The bytes of its largest version or journal entry, by which reads are sized.
    add column widest_row      bigint  not null default 0,
    -- An upper bound on the memory that any one member's history takes.
    add column heaviest_member bigint  not null default 0,
    -- A bit for each cell that all of a member's versions shared under any definition. Only those can be overwritten.
    add column ever_shared_cells bytea not null default '';
alter table hindsight.dimension
    alter column last_feed_id drop default,
    alter column table_format drop default;

-- Definitions get their groups, and the one feed that they had. A dimension with only key columns had one version for
-- each member whatever its type, which Type 1 now means.
update hindsight.dimension set definition = jsonb_build_object(
    'key', definition -> 'key',
    'columns', (
        select jsonb_agg(
            stored || '{"formerTypes": [], "nullable": false, "letterCase": null, "feeds": []}' order by position)
        from jsonb_array_elements(definition -> 'columns') with ordinality as columns (stored, position)),
    'feeds', '[{"id": 1, "name": "main", "enriches": false, "until": null, "renamedFrom": null, "overrides": {
                "effectiveColumn": null, "sequenceColumns": null, "deletedColumn": null, "deletedValues": null,
                "ignoredColumns": null, "loadDefaults": null, "repeatedSnapshot": null, "maxDeletePercent": null,
                "maxUpdatePercent": null}}]'::jsonb,
    'rules', jsonb_build_object(
        'scdType', case
            when jsonb_array_length(definition -> 'columns') = jsonb_array_length(definition -> 'key')
                 and definition ->> 'scdType' in ('TYPE_2', 'TYPE_4', 'TYPE_6')
            then '"TYPE_1"'
            else definition -> 'scdType' end,
        'grain', definition -> 'grain',
        'timeZone', definition -> 'timeZone',
        'onDelete', definition -> 'onDelete',
        'firstVersionFrom', definition -> 'firstVersionFrom'),
    'input', jsonb_build_object(
        'effectiveColumn', definition -> 'effectiveColumn',
        'sequenceColumns', '[]'::jsonb,
        'deletedColumn', definition -> 'deletedColumn',
        'deletedValues', definition -> 'deletedValues',
        'ignoredColumns', definition -> 'ignoredColumns',
        'loadDefaults', '{}'::jsonb),
    'guards', jsonb_build_object(
        'repeatedSnapshot', definition -> 'repeatedSnapshot',
        'maxDeletePercent', definition -> 'maxDeletePercent',
        'maxUpdatePercent', 100),
    'presentation', jsonb_build_object(
        'endOfTime', definition -> 'endOfTime',
        'validTo', definition -> 'validTo',
        'systemColumns', definition -> 'systemColumns',
        'description', definition -> 'description'));

alter table hindsight.revision
    add column last_surrogate_key bigint,
    -- Of a revision that declares or redefines.
    add column definition         jsonb;
create index on hindsight.revision (dimension_id, number) where cause in ('DECLARE', 'REDEFINE');

-- Of earlier revisions, only today's key and definition are known.
update hindsight.revision set last_surrogate_key = dimension.last_surrogate_key
from hindsight.dimension where dimension.id = dimension_id and dimension.revision = number;
update hindsight.revision set definition = dimension.definition
from hindsight.dimension
where dimension.id = dimension_id and number = (
    select max(number) from hindsight.revision where dimension_id = dimension.id and cause in ('DECLARE', 'REDEFINE'));

alter table hindsight.load
    add column feed_id          integer not null default 1,
    add column feed_name        text    not null default 'main',
    add column origin           text    not null default 'UPLOAD',
    add column highest_sequence bytea,
    -- The table that its change events came from.
    add column source_table     text,
    add column holds_deletes    boolean not null default false,
    add column rows_rejected    bigint  not null default 0,
    -- What a retry under its idempotency key must ask for: the body's hash, and each parameter that is not at its default.
    add column request          jsonb,
    add column details          jsonb;
alter table hindsight.load
    alter column feed_id drop default,
    alter column feed_name drop default,
    alter column origin drop default;

-- Format 1 marked a source's run by a prefix, before the run's parameters as an object.
update hindsight.load
set origin = 'SOURCE', request = jsonb_strip_nulls(substr(request_digest, 8)::jsonb)
where request_digest like 'source %' or loaded_by = 'schedule';

-- An upload had its hash, and then its parameters as a list.
update hindsight.load
set request = jsonb_build_object('body', left(request_digest, 64)) || (
    select coalesce(jsonb_object_agg(name, given), '{}')
    from jsonb_array_elements(substr(request_digest, 65)::jsonb) with ordinality as parameters (given, position)
    join (values (1, 'mode', '"INCREMENTAL"'::jsonb), (2, 'effectiveAt', 'null'), (3, 'duplicates', '"REFUSE"'),
                 (4, 'unknown', '"REFUSE"'), (5, 'missing', '"REFUSE"'), (6, 'allowMassDelete', 'false'),
                 (7, 'allowFuture', 'false'), (8, 'label', 'null')) defaults (position, name, otherwise) using (position)
    where given <> otherwise)
where origin = 'UPLOAD' and request_digest is not null;

alter table hindsight.load drop column request_digest;

drop index hindsight.load_dimension_id_latest_time_idx, hindsight.load_dimension_id_idx;
create index on hindsight.load (dimension_id, feed_id, latest_time) where status = 'APPLIED';
create index on hindsight.load (dimension_id, feed_id, highest_sequence)
    where status = 'APPLIED' and highest_sequence is not null;
create index on hindsight.load (dimension_id, feed_id, source_table) where status = 'APPLIED' and source_table is not null;
create index on hindsight.load (dimension_id, revision) where journaled;
-- The two halves of the ledger.
create index on hindsight.load (dimension_id, feed_id) where journaled and mode = 'FULL';
create index on hindsight.load (dimension_id)
    where journaled and mode <> 'FULL' and (mode <> 'INCREMENTAL' or status = 'REVERTED');

-- A cache of the fingerprints of each feed's recent full loads. A crash may empty it.
drop table hindsight.digest_page;
create unlogged table hindsight.fingerprint_page (
    dimension_id bigint  not null references hindsight.dimension on delete cascade,
    feed_id      integer not null,
    page         integer not null,
    arrival      bigint  not null,
    records      integer not null,
    context      text,
    content      bytea   not null,
    primary key (dimension_id, feed_id, page)
);
-- Fingerprints do not compress.
alter table hindsight.fingerprint_page alter content set storage external;

create table hindsight.rejected_row (
    dimension_id bigint not null references hindsight.dimension on delete cascade,
    load_id      bigint not null,
    row_number   bigint not null,
    -- By which erasure finds it.
    member_key   bytea  not null,
    -- JSON, as text, since jsonb cannot hold every character that gets a row rejected.
    content      text   not null,
    primary key (load_id, row_number)
);
create index on hindsight.rejected_row (dimension_id, member_key);

-- The columns whose values are kept out of later loads, for members that stay.
create table hindsight.erased_column (
    dimension_id bigint  not null references hindsight.dimension on delete cascade,
    key_hash     bytea   not null,
    column_id    integer not null,
    primary key (dimension_id, key_hash, column_id)
);

-- On Citus, the latest revision of each dimension that every worker has committed. The SQL relations show that one.
-- It is not a column of the dimension, whose row the next writer may have locked by then. One server has no rows here.
create table hindsight.published_revision (
    dimension_id bigint primary key references hindsight.dimension on delete cascade,
    revision     bigint not null
);

-- The days that have an active full load, as of the published revision if there is one.
create or replace view hindsight.snapshot_day as
with active as not materialized (
    select load.dimension_id, load.feed_id, load.mode, load.revision, load.effective_day
    from hindsight.load left join hindsight.published_revision published using (dimension_id)
    where journaled
      and (published.revision is null or load.revision <= published.revision)
      and (status = 'APPLIED' or reverted_revision > published.revision))
select distinct dimension_id, effective_day as day
from active snapshot
where mode = 'FULL'
  and not exists (
      select from active reload
      where reload.dimension_id = snapshot.dimension_id and reload.feed_id = snapshot.feed_id
        and reload.revision > snapshot.revision and reload.mode = 'RELOAD');

-- The tables that a dimension's loadDefaults name, so that routing a change event reads no other dimension's definition.
alter table hindsight.dimension add column followed_tables jsonb not null generated always as (
    jsonb_path_query_array(definition, '$.input.loadDefaults.table[*]')
    || jsonb_path_query_array(definition, '$.feeds[*].overrides.loadDefaults.table[*]')) stored;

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

-- Marks the tables that a dimension's targets make. Its id or name would also fit a dimension of another installation.
alter table hindsight.dimension add column uuid uuid not null default gen_random_uuid();

create table hindsight.target (
    id           bigint generated always as identity primary key,
    dimension_id bigint  not null references hindsight.dimension on delete cascade,
    name         text collate "C" not null,
    connection   text    not null,
    table_name   text    not null,
    relation     text    not null,
    -- What the last run that succeeded left in the table. The target's own database has the record that counts.
    revision     bigint,
    checked_at   timestamptz,
    next_change  timestamptz,
    failure      text,
    failed_tries integer not null default 0,
    next_check   timestamptz,
    unique (dimension_id, name)
);
