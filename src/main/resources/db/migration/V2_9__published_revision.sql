-- On Citus, the latest revision of each dimension that every worker has committed. The SQL relations show that one.
-- It is not a column of the dimension, whose row the next writer may have locked by then. One server has no rows here.
create table hindsight.published_revision (
    dimension_id bigint primary key references hindsight.dimension on delete cascade,
    revision     bigint not null
);

-- The days that have an active full load, as of the published revision if there is one.
create or replace view hindsight.snapshot_day as
with active as not materialized (
    select load.dimension_id, load.mode, load.revision, load.effective_day
    from hindsight.load left join hindsight.published_revision published using (dimension_id)
    where journaled
      and (published.revision is null or load.revision <= published.revision)
      and (status = 'APPLIED' or reverted_revision > published.revision))
select distinct dimension_id, effective_day as day
from active snapshot
where mode = 'FULL'
  and not exists (
      select from active reload
      where reload.dimension_id = snapshot.dimension_id and reload.revision > snapshot.revision
        and reload.mode = 'RELOAD');
