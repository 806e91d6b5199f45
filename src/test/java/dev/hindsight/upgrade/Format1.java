package dev.hindsight.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.JsonNode;

/** The database that the release of stored format 1 wrote, and what it answered. The README beside the files has more. */
final class Format1 {

    private Format1() {}

    static TestDatabase restore() {
        TestDatabase database = TestDatabase.fresh();
        new JdbcTemplate(database.dataSource()).execute(text("dump.sql.gz"));
        return database;
    }

    /** The settings that the dump's source needs. */
    static Map<String, String> sourceSettings(TestDatabase database) {
        return Map.of(
                "hindsight.connections.erp.url", database.url(),
                "hindsight.connections.erp.username", database.username(),
                "hindsight.connections.erp.password", database.password());
    }

    static List<Exchange> writes() {
        return exchanges("writes.jsonl");
    }

    static List<Exchange> reads() {
        return exchanges("reads.jsonl.gz");
    }

    static List<Exchange> sequel() {
        return exchanges("sequel.jsonl.gz");
    }

    /** Each view's rows, by its name. */
    static JsonNode relations() {
        return Api.json(text("relations.json.gz"));
    }

    private static List<Exchange> exchanges(String file) {
        return text(file)
                .lines()
                .map(line -> Api.JSON.readValue(line, Exchange.class))
                .toList();
    }

    private static String text(String file) {
        try (InputStream stored = new ClassPathResource("format-1/" + file).getInputStream();
                InputStream bytes = file.endsWith(".gz") ? new GZIPInputStream(stored) : stored) {
            return new String(bytes.readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
