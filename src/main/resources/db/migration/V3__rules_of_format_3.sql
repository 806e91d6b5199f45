-- Stored format 3. Each dimension's own tables follow at start-up, by its table_format.

-- Definitions get skippedValues: none for the dimension, and no setting of a feed's own.
create function pg_temp.with_skipped_values(definition jsonb) returns jsonb language sql as $$
    select jsonb_set(definition, '{input,skippedValues}', '[]') || jsonb_build_object('feeds', (
        select jsonb_agg(jsonb_set(feed, '{overrides,skippedValues}', 'null') order by position)
        from jsonb_array_elements(definition -> 'feeds') with ordinality as feeds (feed, position)))
$$;
update hindsight.dimension set definition = pg_temp.with_skipped_values(definition);
update hindsight.revision set definition = pg_temp.with_skipped_values(definition) where definition is not null;
drop function pg_temp.with_skipped_values;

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
