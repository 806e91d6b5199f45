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
