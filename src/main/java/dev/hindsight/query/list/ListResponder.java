package dev.hindsight.query.list;

import dev.hindsight.api.Cursors;
import dev.hindsight.api.Page;
import dev.hindsight.api.Paging;
import dev.hindsight.api.ResponseFormat;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.output.VersionJson;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.platform.ParkedAnswer;
import dev.hindsight.query.AtRevision;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.RevisionReader;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Answers with a listing: one page as JSON, or all of it as a stream. No row is held while a client reads. */
@Component
public class ListResponder {

    /** Makes the listing. The time is the first page's, for a list that is as of now. */
    public interface Opener<E, T> {
        PagedList<E, T> open(DimensionAtRevision reading, Instant startedAt);
    }

    private final RevisionReader reader;
    private final MemoryBudget budget;
    private final JsonMapper json;

    ListResponder(RevisionReader reader, MemoryBudget budget, JsonMapper json) {
        this.reader = reader;
        this.budget = budget;
        this.json = json;
    }

    /** Writes the answer itself, and returns null. The return type tells the OpenAPI document what a page holds. */
    public <E, T> @Nullable Page<T> answer(
            String name,
            ListOptions options,
            HttpServletRequest request,
            HttpServletResponse response,
            Opener<E, T> opener) {
        var paging = new Paging(options.limit(), options.cursor());
        ResponseFormat format = ResponseFormat.ofList(options.format(), request);
        return reader.read(name, new AtRevision(options.revision(), options.knownAt()), opened -> {
            String list = opened.dimension().id() + request.getRequestURI();
            ByteReader position = paging.position(list);
            DimensionAtRevision reading = position == null ? opened : opened.at(position.varint());
            Instant startedAt = position == null ? opened.now() : Micros.toInstant(position.varint());
            PagedList<E, T> listing = opener.open(reading, startedAt);
            listing.definitionChanged()
                    .ifPresent(changed -> response.setHeader("Hindsight-Definition-Changed", changed.toString()));
            try {
                if (format == ResponseFormat.JSON) {
                    sendJson(
                            listing.ownWeight() + reading.maxWeightOf(paging.size()),
                            () -> page(listing.slice(position, paging.size()), listing, list, reading, startedAt),
                            response);
                } else {
                    export(
                            new ListExport<>(reading, listing, position, budget),
                            format,
                            options,
                            response,
                            format.beginFile(response, name, reading.revision()));
                }
            } catch (IOException hungUp) {
                throw new UncheckedIOException(hungUp);
            }
            return null;
        });
    }

    /** The same for one version, which may be as large as a page. */
    @Nullable
    public VersionJson answerOne(
            String name,
            AtRevision at,
            HttpServletResponse response,
            Function<DimensionAtRevision, VersionRow> finder) {
        return reader.read(name, at, reading -> {
            sendJson(reading.maxWeightOf(1), () -> reading.presenter().version(finder.apply(reading)), response);
            return null;
        });
    }

    /** The same for a version that is at hand, and known to be small. */
    @Nullable
    public VersionJson answerSmall(VersionJson version, HttpServletResponse response) {
        sendJson(0, () -> version, response);
        return null;
    }

    private void sendJson(long maxWeight, Supplier<Object> body, HttpServletResponse response) {
        try (ParkedAnswer answer =
                budget.forAnswer(maxWeight, () -> ParkedAnswer.of(out -> json.writeValue(out, body.get())))) {
            response.setContentType(MediaType.APPLICATION_JSON_VALUE);
            response.setContentLengthLong(answer.size());
            answer.sendTo(response.getOutputStream());
        } catch (IOException hungUp) {
            throw new UncheckedIOException(hungUp);
        }
    }

    private <E, T> Page<T> page(
            PagedList.Slice<E> slice,
            PagedList<E, T> listing,
            String list,
            DimensionAtRevision reading,
            Instant startedAt) {
        ByteWriter next = slice.next();
        String cursor = next == null
                ? null
                : Cursors.seal(
                        list,
                        new ByteWriter()
                                .varint(reading.revision())
                                .varint(Micros.of(startedAt))
                                .bytes(next.drain()));
        return new Page<>(
                reading.revision(),
                cursor,
                listing.definitionChanged().orElse(null),
                slice.entries().stream().map(listing::json).toList());
    }

    private void export(
            ListExport<?> list,
            ResponseFormat format,
            ListOptions options,
            HttpServletResponse response,
            OutputStream out)
            throws IOException {
        try {
            switch (format) {
                case CSV -> list.sendCsv(options, out);
                case JSON, JSONL -> list.sendLines(json, out);
                case PARQUET -> list.sendParquet(out);
                case XLSX -> list.sendWorkbook(out);
            }
        } catch (DataAccessException failure) {
            if (response.isCommitted()) {
                // Rows have gone out, so the reader must not start over. The connection is cut, and the client retries.
                throw new IllegalStateException("An export was cut short", failure);
            }
            response.resetBuffer();
            throw failure;
        }
    }
}
