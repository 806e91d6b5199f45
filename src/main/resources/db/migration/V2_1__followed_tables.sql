-- The tables that a dimension's loadDefaults name, so that routing a change event reads no other dimension's definition.
alter table hindsight.dimension add column followed_tables jsonb not null generated always as (
    jsonb_path_query_array(definition, '$.input.loadDefaults.table[*]')
    || jsonb_path_query_array(definition, '$.feeds[*].overrides.loadDefaults.table[*]')) stored;
