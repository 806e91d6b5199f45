package dev.hindsight.random.play;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Batch.Format;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Feed;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** Brings a batch to the service in its format: as an upload, or as the run of a source. */
public record Sender(Remote remote, Definition definition, Batch batch) {

    /** The connection through which batches are pulled. It leads to the service's own database. */
    public static final String CONNECTION = "random";

    /** {@code moreParameters} is empty, or starts with an ampersand. */
    Reply send(String moreParameters) {
        Records records = new Records(definition, batch);
        String upload = "/loads?mode=%s&effectiveAt=%s%s%s"
                .formatted(
                        batch.mode().name().toLowerCase(Locale.ROOT),
                        batch.effectiveAt(),
                        parameters(),
                        moreParameters);
        return switch (batch.format()) {
            case JSON -> remote.send("POST", upload, records.json());
            case CSV -> remote.send("POST", upload, "text/csv", records.csv());
            case PARQUET -> remote.upload(upload, "application/vnd.apache.parquet", records.parquet(), records.query());
            case TABLE ->
                run(
                        source().put("table", remote.fillTable(records.query())).put("mode", "full"),
                        "&allowBackdate=true&businessDate=" + batch.effectiveAt() + moreParameters);
            case WATERMARK -> run(watermarked(records), moreParameters);
        };
    }

    /** The query differs from each earlier one by its comment, so its first run reads all of its rows. */
    private ObjectNode watermarked(Records records) {
        ObjectNode source = source().put(
                        "query", "/* %d */ %s".formatted(remote.transcript().length(), records.query()));
        source.putObject("watermark").put("column", records.timeField());
        return source;
    }

    private static ObjectNode source() {
        return Api.JSON.createObjectNode().put("connection", CONNECTION);
    }

    private Reply run(ObjectNode source, String moreParameters) {
        Reply declared = remote.send("PUT", "/source?feed=" + feed(), source.toString());
        assertThat(declared.status()).as("status of %s", declared.text()).isIn(200, 201);
        return remote.send("POST", "/source/runs" + (parameters() + moreParameters).replaceFirst("&", "?"), "");
    }

    private String parameters() {
        Map<String, String> all = new TreeMap<>(batch.parameters());
        if (!feed().equals(Feed.MAIN.name())) {
            all.put("feed", feed());
        }
        if (batch.format() == Format.CSV && batch.style().dateOrder() != null) {
            all.put("dateOrder", batch.style().dateOrder());
        }
        return all.entrySet().stream()
                .map(parameter -> "&" + parameter.getKey() + "=" + parameter.getValue())
                .collect(Collectors.joining());
    }

    private String feed() {
        return definition.feed(batch.feed()).name();
    }
}
