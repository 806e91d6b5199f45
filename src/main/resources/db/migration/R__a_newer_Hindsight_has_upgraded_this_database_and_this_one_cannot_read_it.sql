-- The release of format 1 starts on any later format, and would misread it. But it stops at a repeatable migration that
-- it does not have, and quotes its name. So this file must stay, under this name. Later releases check for themselves.
select 1;
