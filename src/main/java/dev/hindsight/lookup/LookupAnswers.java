package dev.hindsight.lookup;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.hindsight.api.ResponseFormat;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.output.CsvOutput;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.ParkedAnswer;
import io.swagger.v3.oas.annotations.media.Schema;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Writes a lookup's whole answer before any of it is sent, so that a slow client holds no rows in memory. */
@Component
class LookupAnswers {

    @Schema(description = "One answer for each fact, in their order, all from one revision")
    record LookupAnswer(long revision, List<FactKey> items) {}

    record FactKey(
            @Schema(description = "Null or -1 for a miss") @Nullable
            Long surrogateKey,

            @Schema(description = "The columns that `include` names")
            @JsonInclude(JsonInclude.Include.NON_NULL)
            @Nullable
            Map<String, @Nullable Object> attributes) {}

    private final Semaphore writing;
    private final ObjectWriter json;

    LookupAnswers(Limits limits, JsonMapper mapper) {
        writing = new Semaphore(limits.runningLoads(), true);
        this.json = mapper.writer()
                .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .without(StreamWriteFeature.AUTO_CLOSE_CONTENT)
                .withRootValueSeparator("");
    }

    /** Closes the result's matches. The caller closes the answer. */
    ParkedAnswer write(Upload facts, Lookups.Result result, ResponseFormat format, LookupOptions options) {
        writing.acquireUninterruptibly();
        try (Matches matches = result.matches()) {
            return ParkedAnswer.of(out -> {
                var echo = new FactEcho(facts, result, options.added(result.definition()));
                switch (format) {
                    case CSV -> echo.sendCsv(new CsvOutput(out, CsvOutput.Formulas.of(options.escapeFormulas())));
                    case PARQUET -> echo.sendParquet(out);
                    default -> writeJson(result, matches, format, out);
                }
            });
        } finally {
            writing.release();
        }
    }

    /** Writes a {@link LookupAnswer}, or its items as lines, without holding them all. */
    private void writeJson(Lookups.Result result, Matches found, ResponseFormat format, OutputStream out) {
        Supplier<Matches.Match> matches = found.inOrder();
        try (JsonGenerator generator = json.createGenerator(out)) {
            if (format == ResponseFormat.JSON) {
                generator
                        .writeStartObject()
                        .writeNumberProperty("revision", result.revision())
                        .writeArrayPropertyStart("items");
            }
            for (long fact = 0; fact < result.facts(); fact++) {
                json.writeValue(generator, item(matches.get(), found.included()));
                if (format == ResponseFormat.JSONL) {
                    generator.writeRaw('\n');
                }
            }
            if (format == ResponseFormat.JSON) {
                generator.writeEndArray().writeEndObject();
            }
        }
    }

    private static FactKey item(Matches.Match match, List<Cell> included) {
        Map<String, @Nullable Object> attributes = new LinkedHashMap<>();
        for (int index = 0; index < included.size(); index++) {
            attributes.put(
                    included.get(index).flatName(),
                    VersionPresenter.value(match.attributes().get(index)));
        }
        return new FactKey(match.surrogateKey(), included.isEmpty() ? null : attributes);
    }
}
