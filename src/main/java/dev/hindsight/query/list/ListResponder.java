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

/**
 * Answers the request of the current thread with a list: one page as JSON, or all of it as a file. No row is held while a
 * client reads. Each method writes the answer itself and returns null; its return type is for the OpenAPI document.
 */
@Component
public class ListResponder {

    public interface Opener<E, T> {
        /** Makes the list. {@code startedAt} is the time of the first page, for a list that is as of now. */
        PagedList<E, T> open(DimensionAtRevision reading, Instant startedAt);
    }

    private final RevisionReader reader;
    private final MemoryBudget budget;
    private final JsonMapper json;
    private final HttpServletRequest request;
    private final HttpServletResponse response;

    ListResponder(
            RevisionReader reader,
            MemoryBudget budget,
            JsonMapper json,
            HttpServletRequest request,
            HttpServletResponse response) {
        this.reader = reader;
        this.budget = budget;
        this.json = json;
        this.request = request;
        this.response = response;
    }

    public <E, T> @Nullable Page<T> answer(String name, ListOptions options, Opener<E, T> opener) {
        var paging = new Paging(options.limit(), options.cursor());
        ResponseFormat format = ResponseFormat.ofList(options.format(), request);
        return reader.read(name, new AtRevision(options.revision(), options.knownAt()), opened -> {
            String listId = opened.dimension().id() + request.getRequestURI();
            ByteReader position = paging.position(listId);
            DimensionAtRevision reading =
                    position == null ? opened : opened.at(position.varint()).requireRemembered();
            Instant startedAt = position == null ? opened.now() : Micros.toInstant(position.varint());
            PagedList<E, T> list = opener.open(reading, startedAt);
            list.definitionChanged()
                    .ifPresent(changed -> response.setHeader("Hindsight-Definition-Changed", changed.toString()));
            if (format != ResponseFormat.JSON) {
                export(new ListExport<>(reading, list, position, budget), format, options, reading);
                return null;
            }
            sendJson(list.ownWeight() + reading.maxWeightOf(paging.size()), () -> {
                PagedList.Slice<E> slice = list.slice(position, paging.size());
                ByteWriter cursor = new ByteWriter().varint(reading.revision()).varint(Micros.of(startedAt));
                return new Page<>(
                        reading.revision(),
                        slice.next() == null
                                ? null
                                : Cursors.seal(listId, cursor.bytes(slice.next().drain())),
                        list.definitionChanged().orElse(null),
                        slice.entries().stream().map(list::json).toList());
            });
            return null;
        });
    }

    /** Answers with one version, which may be as large as a page. */
    public @Nullable VersionJson answerOne(
            String name, AtRevision at, Function<DimensionAtRevision, VersionRow> finder) {
        return reader.read(name, at, reading -> {
            sendJson(reading.maxWeightOf(1), () -> reading.presenter().version(finder.apply(reading)));
            return null;
        });
    }

    /** Answers with a version that is at hand, and known to be small. */
    public @Nullable VersionJson answerSmall(VersionJson version) {
        sendJson(0, () -> version);
        return null;
    }

    private void sendJson(long maxWeight, Supplier<Object> body) {
        try (ParkedAnswer answer =
                budget.forAnswer(maxWeight, () -> ParkedAnswer.of(out -> json.writeValue(out, body.get())))) {
            response.setContentType(MediaType.APPLICATION_JSON_VALUE);
            response.setContentLengthLong(answer.size());
            answer.sendTo(response.getOutputStream());
        } catch (IOException hungUp) {
            throw new UncheckedIOException(hungUp);
        }
    }

    private void export(ListExport<?> list, ResponseFormat format, ListOptions options, DimensionAtRevision reading) {
        try {
            OutputStream out = format.beginFile(response, reading.dimension().name(), reading.revision());
            switch (format) {
                case CSV -> list.sendCsv(options, out);
                case JSON, JSONL -> list.sendLines(json, out);
                case PARQUET -> list.sendParquet(out);
                case XLSX -> list.sendWorkbook(out);
            }
        } catch (IOException hungUp) {
            throw new UncheckedIOException(hungUp);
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
