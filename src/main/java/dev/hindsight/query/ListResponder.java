package dev.hindsight.query;

import dev.hindsight.api.Cursors;
import dev.hindsight.api.Page;
import dev.hindsight.api.Paging;
import dev.hindsight.api.ResponseFormat;
import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.Micros;
import dev.hindsight.output.CsvOutput;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Answers with a listing: one page as JSON, or all of it as a stream. */
@Component
class ListResponder {

    private static final int FIRST_SLICE = 16;
    private static final int MAX_SLICE = 5000;
    private static final int SLICE_BYTES = 4 << 20;

    /** Makes the listing. The time is the first page's, for a list that is as of now. */
    interface Source<E, T> {
        Listing<E, T> open(DimensionAtRevision reading, Instant startedAt);
    }

    private final RevisionReader readings;
    private final JsonMapper json;

    ListResponder(RevisionReader readings, JsonMapper json) {
        this.readings = readings;
        this.json = json;
    }

    /** Returns null once the answer has been streamed. */
    <E, T> @Nullable Page<T> answer(
            String name,
            ListOptions options,
            HttpServletRequest request,
            HttpServletResponse response,
            Source<E, T> source) {
        var paging = new Paging(options.limit(), options.cursor());
        ResponseFormat format = ResponseFormat.of(request);
        // Left to choose again, Spring might pick a format in which it cannot write a page.
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        return readings.read(name, new AtRevision(options.revision(), options.knownAt()), opened -> {
            String list = opened.dimension().id() + request.getRequestURI();
            ByteReader position = paging.position(list);
            DimensionAtRevision reading = position == null ? opened : opened.at(position.varint());
            Instant startedAt = position == null ? opened.now() : Micros.toInstant(position.varint());
            Listing<E, T> listing = source.open(reading, startedAt);
            if (format != ResponseFormat.JSON) {
                Listing.Slice<E> first = listing.slice(position, FIRST_SLICE);
                try {
                    stream(
                            listing,
                            first,
                            format,
                            CsvOutput.Formulas.of(options.escapeFormulas()),
                            format.begin(response, reading.revision()));
                } catch (IOException hungUp) {
                    throw new UncheckedIOException(hungUp);
                } catch (DataAccessException failure) {
                    // Rows have gone out, so this must not start over.
                    throw new IllegalStateException("An export was cut short", failure);
                }
                return null;
            }
            Listing.Slice<E> slice = listing.slice(position, paging.size());
            ByteWriter next = slice.next();
            return new Page<>(
                    reading.revision(),
                    next == null
                            ? null
                            : Cursors.seal(
                                    list,
                                    new ByteWriter()
                                            .varint(reading.revision())
                                            .varint(Micros.of(startedAt))
                                            .bytes(next.drain())),
                    slice.entries().stream().map(listing::json).toList());
        });
    }

    /** Slice by slice, each sized by the one before, so that neither wide rows nor a slow client tie much up. */
    private <E, T> void stream(
            Listing<E, T> listing,
            Listing.Slice<E> first,
            ResponseFormat format,
            CsvOutput.Formulas formulas,
            OutputStream out)
            throws IOException {
        var buffer = new ByteArrayOutputStream();
        var csv = new CsvOutput(buffer, formulas);
        if (format == ResponseFormat.CSV) {
            csv.row(listing.csvHeader());
        }
        for (Listing.Slice<E> slice = first; ; ) {
            for (E entry : slice.entries()) {
                if (format == ResponseFormat.CSV) {
                    csv.row(listing.csvRow(entry));
                } else {
                    buffer.write(json.writeValueAsBytes(listing.json(entry)));
                    buffer.write('\n');
                }
            }
            csv.flush();
            buffer.writeTo(out);
            ByteWriter next = slice.next();
            if (next == null) {
                return;
            }
            long fitting = (long) SLICE_BYTES * slice.entries().size() / (buffer.size() + 1);
            buffer.reset();
            slice = listing.slice(new ByteReader(next.drain()), (int) Math.max(1, Math.min(fitting, MAX_SLICE)));
        }
    }
}
