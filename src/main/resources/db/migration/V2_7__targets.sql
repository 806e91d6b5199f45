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
