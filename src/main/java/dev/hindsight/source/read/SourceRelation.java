package dev.hindsight.source.read;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.remote.read.RemoteSession;
import dev.hindsight.remote.read.RemoteSql;
import dev.hindsight.remote.read.RemoteTable;
import dev.hindsight.remote.read.ResultField;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

/** A source's table or query, in an open session. */
public sealed interface SourceRelation {

    RemoteSql select();

    /** A select that a WHERE clause may follow. */
    RemoteSql selectToFilter(String expressions);

    /** A select whose order gives {@code duplicates=first} and {@code last} a meaning. */
    RemoteSql inItsOrder();

    List<ResultField> fields() throws SQLException;

    List<ResultField> primaryKey();

    /** The column that a setting of the source's definition names. */
    default ResultField require(String setting, String column) throws SQLException {
        List<ResultField> fields = fields();
        return ResultField.named(column, fields)
                .orElseThrow(() -> ErrorCode.INVALID_DEFINITION.problem("%s is %s, and the source has %s."
                        .formatted(
                                setting,
                                Excerpt.quoted(column),
                                Excerpt.of(
                                        fields.stream().map(ResultField::name).collect(Collectors.joining(", "))))));
    }

    public record Table(RemoteTable table, RemoteSession session) implements SourceRelation {

        @Override
        public RemoteSql select() {
            return selectToFilter("*");
        }

        @Override
        public RemoteSql selectToFilter(String expressions) {
            return RemoteSql.of("select " + expressions + " from " + table.sql());
        }

        @Override
        public RemoteSql inItsOrder() {
            return ordered(select());
        }

        public RemoteSql ordered(RemoteSql select) {
            return primaryKey().isEmpty() ? select : select.followedBy("order by " + session.namesOf(primaryKey()));
        }

        @Override
        public List<ResultField> fields() {
            return table.fields();
        }

        @Override
        public List<ResultField> primaryKey() {
            return table.primaryKey();
        }
    }

    record Query(RemoteSql select, RemoteSession session) implements SourceRelation {

        @Override
        public RemoteSql selectToFilter(String expressions) {
            return select.selecting(expressions);
        }

        @Override
        public RemoteSql inItsOrder() {
            return select;
        }

        @Override
        public List<ResultField> fields() throws SQLException {
            return session.describe(select);
        }

        @Override
        public List<ResultField> primaryKey() {
            return List.of();
        }
    }
}
