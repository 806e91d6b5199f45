-- Stored format 3. Each dimension's own tables follow at start-up, by its table_format.

-- Definitions get the new settings, with nothing in them: skippedValues and staleAfter, also for each feed, references, retention, and a column's from.
create function pg_temp.in_format_3(definition jsonb) returns jsonb language sql as $$
    select jsonb_set(definition, '{input,skippedValues}', '[]') || jsonb_build_object(
        'references', '[]'::jsonb,
        'rules', definition -> 'rules' || '{"retention": null}',
        'guards', definition -> 'guards' || '{"staleAfter": null}',
        'feeds', (
            select jsonb_agg(jsonb_set(feed, '{overrides}', feed -> 'overrides' || '{"skippedValues": null, "staleAfter": null}') order by position)
            from jsonb_array_elements(definition -> 'feeds') with ordinality as feeds (feed, position)),
        'columns', (
            select jsonb_agg(listed || '{"from": null}' order by position)
            from jsonb_array_elements(definition -> 'columns') with ordinality as columns (listed, position)))
$$;
update hindsight.dimension set definition = pg_temp.in_format_3(definition);
update hindsight.revision set definition = pg_temp.in_format_3(definition) where definition is not null;
drop function pg_temp.in_format_3;

alter table hindsight.erased_version
    -- Whose the key was, so that only that member can be imported with it again. Null for an imported table's unknown
    -- member.
    add column key_hash         bytea,
    add column revived_revision bigint;

-- Format 2 did not record whose an erased key was, so any of the members that it erased may be imported with one.
update hindsight.erased_version set key_hash = '';
create table hindsight.erased_in_format_2 (
    dimension_id bigint not null references hindsight.dimension on delete cascade,
    key_hash     bytea  not null,
    primary key (dimension_id, key_hash)
);
insert into hindsight.erased_in_format_2 select dimension_id, key_hash from hindsight.erased_member;

-- A full row's own time is now kept exactly, so a cached line no longer stands for the statement that it made.
truncate hindsight.fingerprint_page;

-- The loads that have decided how a field is written.
create index on hindsight.load (dimension_id, feed_id, id) where status = 'APPLIED' and details -> 'conventions' <> '{}';

-- When a scheduled run last found nothing new, and so made no load.
alter table hindsight.source add column polled_at timestamptz;

-- A watermark on one of the dimension's columns may hold a value that was erased. Such a source reads all rows again.
delete from hindsight.watermark mark
using hindsight.source, hindsight.dimension
where (source.dimension_id, source.feed_id) = (mark.dimension_id, mark.feed_id) and dimension.id = mark.dimension_id
  and (dimension.id in (select dimension_id from hindsight.erased_member)
       or dimension.id in (select dimension_id from hindsight.erased_column))
  and regexp_replace(lower(source.definition #>> '{watermark,column}'), '[^[:alnum:]]', '', 'g') in (
      select regexp_replace(lower(name #>> '{}'), '[^[:alnum:]]', '', 'g')
      from jsonb_path_query(dimension.definition, '$.columns[*].name') name);

-- A run's row now has the whole progress up to that run, and not only the highest value of its own load.
drop index hindsight.watermark_dimension_id_feed_id_scale_highest_idx;
alter table hindsight.watermark rename column highest to reached;
alter table hindsight.watermark rename column lowest_rejected to held;
alter table hindsight.watermark
    -- By the service's clock. It bounds what the source's clock can have shown when that position was reached.
    add column reached_at timestamptz,
    -- The transactions that were open in the source, each with the position that its rows are above.
    add column open_transactions jsonb,
    add unique (load_id);

with reload as materialized (
    select dimension_id, feed_id, revision from hindsight.load where mode = 'RELOAD' and status = 'APPLIED'
), so_far as (
    select mark.load_id, mark.dimension_id, mark.feed_id, scale, received_at,
           coalesce(max(reached) filter (where status = 'APPLIED') over earlier, -1e100) as reached
    from hindsight.watermark mark join hindsight.load on load.id = mark.load_id
    window earlier as (
        -- A reload sets the feed's earlier loads aside, so the progress starts anew after each.
        partition by mark.dimension_id, mark.feed_id, scale, (
            select max(reload.revision) from reload
            where (reload.dimension_id, reload.feed_id) = (mark.dimension_id, mark.feed_id)
              and reload.revision < mark.revision)
        order by mark.revision)
), dated as (
    select load_id, reached, min(received_at) over (partition by dimension_id, feed_id, scale, reached) as reached_at
    from so_far
)
update hindsight.watermark mark
set reached = dated.reached,
    reached_at = dated.reached_at,
    -- Each known row gains a member and a position. Zeros say that these are not known.
    known_rows = decode(regexp_replace(encode(known_rows, 'hex'), '.{32}', '\&' || repeat('00', 9), 'g'), 'hex')
from dated where dated.load_id = mark.load_id;

alter table hindsight.watermark alter column reached set not null, alter column reached_at set not null;

-- False once an erasure, or the drop of a column, has taken the quoted values out of the load's failure.
alter table hindsight.load add column may_quote boolean not null default true;
create index on hindsight.load (dimension_id) where may_quote and status in ('QUEUED', 'RUNNING', 'FAILED');

-- Whether the row may hold values of a member that its key does not name. Any erasure takes its cells.
alter table hindsight.rejected_row add column may_be_anybodys boolean not null default false;
create index on hindsight.rejected_row (dimension_id) where may_be_anybodys;

-- A rejected row's content may have a NUL, which jsonb cannot hold.
create function pg_temp.readable(content text) returns jsonb language sql as $$
    select replace(content, '\u0000', '\ufffd')::jsonb
$$;

create function pg_temp.without_values(errors jsonb) returns jsonb language sql as $$
    select coalesce(jsonb_agg(error - 'key' || '{"value": null}' order by position), '[]')
    from jsonb_array_elements(errors) with ordinality as listed (error, position)
$$;

-- A row's format was not stored, so any line break may be the work of a stray quote.
update hindsight.rejected_row set may_be_anybodys = true
where member_key in ('', '\xff') or (
    select jsonb_array_length(stored -> 'cells') <> jsonb_array_length(stored -> 'fields')
        or jsonb_path_exists(stored, '$.cells[*] ? (@ like_regex "[\r\n]")')
    from pg_temp.readable(content) stored);

-- Format 2 left values in such rows, and in the failures that quote them, both at an erasure and after it.
create temporary table reached_by_erasure on commit drop as
select load.id
from hindsight.load
join (select dimension_id, max(made_at) as made_at from hindsight.revision where cause = 'ERASE' group by dimension_id)
    erasure using (dimension_id)
where (load.rows_rejected > 0 or load.problem is not null)
  and (load.received_at <= erasure.made_at
       or dimension_id in (select dimension_id from hindsight.erased_member)
       or dimension_id in (select dimension_id from hindsight.erased_column));

update hindsight.rejected_row
set member_key = '', may_be_anybodys = false, content = jsonb_build_object(
    'row', row_number, 'fields', '[]'::jsonb, 'cells', '[]'::jsonb, 'columnIds', '{}'::jsonb,
    'errors', pg_temp.without_values(pg_temp.readable(content) -> 'errors'))::text
where may_be_anybodys and load_id in (select id from reached_by_erasure);

update hindsight.load set problem = problem || jsonb_build_object(
    'detail', regexp_replace(problem ->> 'detail', '(?<=The row''s key is )''.*''', '…'),
    'errors', pg_temp.without_values(problem -> 'errors'))
where problem is not null and id in (select id from reached_by_erasure);

-- These are replaced by the next run, so they need only the coarse cut from the first quote to the last.
update hindsight.source set flag_failure = regexp_replace(flag_failure, '(?<![[:alnum:]])([''"]).*\1(?![[:alnum:]])', '…')
where dimension_id in (select dimension_id from hindsight.revision where cause = 'ERASE');
update hindsight.target set failure = regexp_replace(failure, '(?<![[:alnum:]])([''"]).*\1(?![[:alnum:]])', '…')
where dimension_id in (select dimension_id from hindsight.revision where cause = 'ERASE');

drop function pg_temp.readable, pg_temp.without_values;

-- A target's definition can now list columns and facts, so it is kept whole, as a source's is.
alter table hindsight.target add column definition jsonb, add column warnings jsonb not null default '[]';
update hindsight.target set definition = jsonb_build_object(
    'declared', jsonb_build_object('connection', connection, 'table', table_name, 'relation', relation),
    'columnIds', '{}'::jsonb);
alter table hindsight.target
    alter column definition set not null, drop column connection, drop column table_name, drop column relation;

-- For an Iceberg table: when it may next be written unasked, and its latest metadata file.
alter table hindsight.target add column rests_until timestamptz, add column metadata_location text;

-- Whether a merge load was ever stored.
alter table hindsight.dimension add column had_merges boolean not null default false;

-- The rows of merge loads. The two tables of merges have no foreign key, whose check of each row would cost more than
-- writing it: a dimension's own tables and these rows are dropped together.
create table hindsight.merge_row (
    dimension_id      bigint      not null,
    merged_at         timestamptz not null,
    arrival           bigint      not null,
    reverted_revision bigint,
    member_key        bytea       not null,
    -- Null if the row ends an earlier merge.
    into_key          bytea,
    primary key (dimension_id, member_key, merged_at, arrival)
);
create index on hindsight.merge_row (dimension_id, arrival);
create index on hindsight.merge_row (dimension_id, into_key);

-- Where each merged member led, from one revision until another. A row that stands has the highest bigint for that.
create table hindsight.merge (
    dimension_id      bigint  not null,
    written_revision  bigint  not null,
    replaced_revision bigint  not null,
    -- Whether it is the first merge of a circle.
    is_ignored        boolean not null,
    member_key        bytea   not null,
    into_key          bytea   not null,
    survivor_key      bytea   not null,
    primary key (dimension_id, member_key, replaced_revision)
);
create index on hindsight.merge (dimension_id, into_key, replaced_revision);
create index on hindsight.merge (dimension_id, survivor_key, replaced_revision);
create index on hindsight.merge (dimension_id, written_revision);
create index on hindsight.merge (dimension_id, replaced_revision) where replaced_revision < 9223372036854775807;

-- Merges are in neither half of the ledger.
drop index hindsight.load_dimension_id_idx;
create index on hindsight.load (dimension_id, revision)
    where journaled and mode <> 'FULL' and mode <> 'MERGE' and (mode <> 'INCREMENTAL' or status = 'REVERTED');
create index on hindsight.load (dimension_id, feed_id, revision) where journaled and mode = 'RELOAD';

-- The names of the other dimensions that its definition refers to.
alter table hindsight.dimension add column parents text[] not null default '{}';
create index on hindsight.dimension (id) where parents <> '{}';

alter table hindsight.revision
    -- The dimension whose change this revision follows. Its load_id is then one of that dimension's.
    add column followed  text,
    -- What became of the dimensions that follow this one. Null if none changed.
    add column followers jsonb;

alter table hindsight.dimension
    -- The day before whose start it has forgotten, the revision that set that, and the revision that stood then.
    add column horizon          date,
    add column horizon_revision bigint not null default 0,
    add column oldest_revision  bigint not null default 0;

alter table hindsight.load
    -- The dimension's horizon when the load came.
    add column horizon          timestamptz,
    -- Whether a horizon has taken what the load replaced, although it is not dated before that.
    add column partly_forgotten boolean not null default false,
    -- No row has an earlier own time as a hint, but for those that a horizon has passed.
    add column next_hint        timestamptz;
update hindsight.load set next_hint = '0001-01-01Z' where journaled and (mode = 'FULL' or origin = 'SOURCE');
create index on hindsight.load (dimension_id, next_hint) where journaled and next_hint is not null;

-- The revision that erased the key, by which readers find what was erased since they last looked. Format 2 did not record
-- it, so the latest that it can be stands in.
alter table hindsight.erased_version add column erased_revision bigint;
update hindsight.erased_version set erased_revision = (select revision from hindsight.dimension where id = dimension_id);
alter table hindsight.erased_version alter column erased_revision set not null;
create index on hindsight.erased_version (dimension_id, erased_revision);

-- By this, an erasure that is to keep no hash of a key finds those of earlier ones.
create index on hindsight.erased_version (key_hash) where key_hash is not null;

-- The last revision that erased a merge. No comparison of revisions shows whom that parted.
alter table hindsight.dimension add column merges_erased_revision bigint not null default 0;

-- The time at which a rejected row's values held, by which a horizon finds it. Earlier formats did not record it, so it is known only
-- for a full load's rows. The others go with the first horizon.
alter table hindsight.rejected_row add column held_at timestamptz not null default '-infinity';
update hindsight.rejected_row set held_at = load.effective_at
from hindsight.load where load.id = load_id and load.mode = 'FULL' and load.effective_at is not null;
create index on hindsight.rejected_row (dimension_id, held_at);

-- The horizon that a dimension's retention gave when that was last set or shortened. Null if it has no retention.
alter table hindsight.dimension add column accepted_horizon date;

-- A dimension's horizon, for its functions that run with their caller's rights. No dimension's name starts with an underscore.
create function dimensions._horizon(dimension_id bigint) returns date
language plpgsql stable parallel safe security definer set search_path = pg_catalog, pg_temp as $$
begin
    return coalesce((select horizon from hindsight.dimension where id = dimension_id), '-infinity');
end $$;

-- Checking these for each row would take a fifth of a large erasure's time. The rows are deleted with the dimension's tables.
alter table hindsight.erased_member drop constraint erased_member_dimension_id_fkey;
alter table hindsight.erased_version drop constraint erased_version_dimension_id_fkey;

-- For the status: each feed's last load and latest time, and the loads of a status.
create index on hindsight.load (dimension_id, feed_id, id);
create index on hindsight.load (dimension_id, feed_id, effective_at) where status = 'APPLIED';
create index on hindsight.load (status, id);

-- The tables whose change events no feed followed, each with the names that would choose it.
create table hindsight.skipped_table (
    name       text        primary key,
    names      text[]      not null,
    skipped_at timestamptz not null
);
