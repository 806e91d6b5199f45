package dev.hindsight.source.watermark;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.hindsight.input.cell.Cells;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.remote.read.RemoteRows;
import dev.hindsight.remote.read.ResultField;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the rows that open transactions have written, on a server that lists no transactions but shows their rows. After
 * a run has read what is committed, it reads the keys and positions once more, committed or not, and compares the two.
 */
final class UncommittedRows implements AutoCloseable {

    private final WatermarkQuery query;

    /** The watermark's field, and then the key's. */
    private final List<ResultField> fields;

    private final ExternalSorter committed;
    private final ExternalSorter written;
    private final ByteWriter out = new ByteWriter();

    UncommittedRows(WatermarkQuery query, Tuning tuning) throws SQLException {
        this.query = query;
        fields = Stream.concat(
                        Stream.of(query.field()),
                        query.relation().fields().stream().filter(query.source().intake()::isKey))
                .distinct()
                .toList();
        committed = new ExternalSorter(tuning);
        written = new ExternalSorter(tuning);
    }

    /** Notes the current row of the run's own result. */
    void addCommitted(RemoteRows rows) throws SQLException {
        committed.add(hashOf(rows, fields));
    }

    /** The lowest position from the start on that has a row which the run did not read. */
    Optional<BigDecimal> lowestFrom(BigDecimal start) throws SQLException {
        query.session().rollback();
        query.session().beginReadingUncommitted();
        RemoteRows rows = query.fieldsFrom(fields, start);
        List<ResultField> selected = IntStream.range(0, fields.size())
                .mapToObj(index -> fields.get(index).at(index + 1))
                .toList();
        RemoteRows.Cell value = rows.cell(selected.get(0));
        while (rows.next()) {
            RememberedRows.writePosition(out, query.column().positionOf(value.get()));
            written.add(new MemberRecord(hashOf(rows, selected), out.drain()));
        }
        MemberCursor read = committed.sorted();
        return written.sorted().stream()
                .filter(row -> !read.reaches(row.member()) || read.next() == null)
                .flatMap(row -> RememberedRows.readPosition(new ByteReader(row.payload())).stream())
                .min(Comparator.naturalOrder());
    }

    @Override
    public void close() {
        committed.close();
        written.close();
    }

    private static MemberKey hashOf(RemoteRows rows, List<ResultField> fields) throws SQLException {
        HashStream128 hash = Hashing.murmur3_128().hashStream();
        for (ResultField field : fields) {
            hash.putString(Objects.toString(Cells.shown(rows.cell(field).get()), ""));
        }
        return new MemberKey(hash.get().toByteArray());
    }
}
