package dev.hindsight.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.catalog.StoredJson;
import dev.hindsight.catalog.loads.RejectedRow;
import dev.hindsight.testing.TestDatabase;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** What the upgrade does to the rejected rows of stored format 2. Dimension 1 has an erased member. */
class ErasureUpgradeTest {

    private final TestDatabase database = TestDatabase.fresh();
    private final JdbcTemplate jdbc = new JdbcTemplate(database.dataSource());

    @Test
    void anEarlierErasureIsCompletedAndALaterOneFindsItsRows() {
        migrateTo("2");
        jdbc.execute("""
                insert into hindsight.dimension (name, definition, revision, revised_at, last_column_id, last_surrogate_key,
                                                 populated, last_feed_id, table_format)
                select name, '{}', 1, now(), 2, 0, true, 1, 2 from unnest(array['erased', 'whole']) name;
                insert into hindsight.revision values (default, 1, 1, 'ERASE', null, now(), 'admin', 0, 0, 0, 0, 0, 0, 0);
                insert into hindsight.erased_member values (1, 'hash');
                insert into hindsight.load (dimension_id, mode, status, loaded_by, received_at, journaled, rows_read,
                                            rows_suppressed, batch_members, feed_id, feed_name, origin, rows_rejected)
                select id, 'FULL', 'APPLIED', 'admin', now(), true, 4, 0, 0, 1, 'main', 'UPLOAD', 4 from hindsight.dimension order by id;
                insert into hindsight.rejected_row
                select id, id, number, key::bytea, format(
                    '{"row": %s, "fields": ["id", "name"], "cells": %s, "columnIds": {}, "errors": [{"row": %1$s, "column": "id", "value": %3$s, "message": "Bad.", "line": 7}]}',
                    number, cells, value)
                from hindsight.dimension, (values
                    (1, '', '[null, "Bo\\u0000"]', '"Bo"'),
                    (2, '1', '["1", "Al\\n2,Bo"]', 'null'),
                    (3, 'Bo', '["Bo"]', 'null'),
                    (4, '1', '["1", "Al\\\\nan"]', 'null')) rejected (number, key, cells, value)
                """);

        migrateTo("latest");

        assertThat(jdbc.queryForList(
                        "select content from hindsight.rejected_row where dimension_id = 1 order by row_number",
                        String.class))
                .noneMatch(content -> content.contains("Bo"))
                .map(content -> StoredJson.read(content, RejectedRow.class))
                .map(row -> row.row() + " " + row.cells().size() + " "
                        + row.errors().get(0).line())
                .containsExactly("1 0 7", "2 0 7", "3 0 7", "4 2 7");
        assertThat(jdbc.queryForList(
                        "select row_number from hindsight.rejected_row where may_be_anybodys and content like '%Bo%' order by 1",
                        Integer.class))
                .containsExactly(1, 2, 3);
    }

    private void migrateTo(String version) {
        Flyway.configure()
                .dataSource(database.dataSource())
                .schemas("hindsight")
                .target(version)
                .load()
                .migrate();
    }
}
