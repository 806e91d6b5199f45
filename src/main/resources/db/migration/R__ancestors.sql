-- Each member's ancestors through time, from a dimension's versions and merges, which are given as parallel arrays.
--
-- It reads no table, since Citus cannot recurse over a sharded one, and so it needs no rights either. The planner cannot know
-- how large the arrays are, so it is kept from nested loops.
create or replace function hindsight_store.ancestors(
    members bytea[], parents bytea[], starts timestamptz[], ends timestamptz[], merged bytea[], survivors bytea[])
returns table (member_key bytea, ancestor_key bytea, depth integer, period tstzrange)
language sql immutable rows 100000
set enable_nestloop = off set jit = off set work_mem = '64MB'
as $$
with recursive
named as (
    select member, parent, range_agg(tstzrange(valid_from, valid_to)) as during
    from unnest(members, parents, starts, ends) version (member, parent, valid_from, valid_to)
    group by member, parent),
valid as (
    select member, range_agg(during) as during from named group by member),
grouped as (
    select member, survivor from unnest(merged, survivors) merges (member, survivor)
    union
    select survivor, survivor from unnest(survivors) survivor),
-- A lookup tries the survivor, and then the others by key. Of those that are valid at the same times, it can reach only the first.
candidate as (
    select distinct on (survivor, during) survivor, member, during
    from grouped join valid using (member)
    order by survivor, during, member <> survivor, member),
stand_in as (
    select survivor, member, during - coalesce(range_agg(during) over tried_before, '{}') as during
    from candidate
    window tried_before as (
        partition by survivor order by member <> survivor, member rows between unbounded preceding and 1 preceding)),
link as (
    select named.member, named.parent, named.during * valid.during as during
    from named join valid on valid.member = named.parent
    union all
    select named.member, stand_in.member, (named.during - coalesce(valid.during, '{}')) * stand_in.during
    from named
    join grouped on grouped.member = named.parent
    join stand_in on stand_in.survivor = grouped.survivor and not isempty(stand_in.during)
    left join valid on valid.member = named.parent),
way (member, ancestor, during, passed) as (
    select member, member, during, array[member] from valid
    union all
    select way.member, link.parent, way.during * link.during, way.passed || link.parent
    from way join link on link.member = way.ancestor
    where way.during && link.during and link.parent <> all (way.passed))
select member, ancestor, cardinality(passed) - 1, unnest(range_agg(during))
from way
group by member, ancestor, cardinality(passed)
$$;

grant execute on function hindsight_store.ancestors to public;
