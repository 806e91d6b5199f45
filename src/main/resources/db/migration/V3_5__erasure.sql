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
