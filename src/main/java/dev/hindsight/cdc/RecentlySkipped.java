package dev.hindsight.cdc;

import dev.hindsight.input.debezium.SourceTable;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.store.Sql;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Keeps the tables whose change events were skipped in the catalog, so that every instance names them, after a restart too. */
@Component
public class RecentlySkipped {

    @Schema(name = "RecentlySkippedTable", description = "A table whose change events no feed follows")
    public record Table(
            @Schema(description = "As the events name it", example = "shop.public.customer_2024")
            String table,

            @Schema(description = "When its events were last skipped, to within an hour")
            Instant skippedAt) {}

    private static final Duration KEPT = Duration.ofDays(1);

    /** A longer name is no real table's, and would not fit the index. */
    private static final int MAX_NAME_LENGTH = 500;

    private final JdbcTemplate jdbc;

    RecentlySkipped(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    void note(List<SourceTable> tables, Instant now) {
        jdbc.update("delete from hindsight.skipped_table where skipped_at < ?", Sql.parameter(now.minus(KEPT)));
        tables.stream()
                .filter(table -> table.qualifiedName().length() <= MAX_NAME_LENGTH
                        && ColumnType.isStorable(table.qualifiedName()))
                .forEach(table -> jdbc.update(
                        "insert into hindsight.skipped_table values (?, ?, ?) on conflict (name) do update set skipped_at = excluded.skipped_at",
                        table.qualifiedName(),
                        table.names().toArray(String[]::new),
                        Sql.parameter(now)));
    }

    /** Those of the last day that no feed has come to follow since. */
    public List<Table> list(Instant now) {
        return jdbc.query(
                """
                select name, skipped_at from hindsight.skipped_table skipped
                where skipped_at >= ? and not exists (select from hindsight.dimension where jsonb_exists_any(followed_tables, skipped.names))
                order by name limit ?
                """,
                (row, number) -> new Table(
                        row.getString(1), row.getObject(2, OffsetDateTime.class).toInstant()),
                Sql.parameter(now.minus(KEPT)),
                SkippedTables.MAX_NAMED);
    }
}
