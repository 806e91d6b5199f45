package dev.hindsight.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.JsonNode;

/** A database that an earlier release wrote, and what it answered. The README beside its files has more. */
enum Release {
    FORMAT_1("format-1/"),
    FORMAT_2("format-2/");

    private final String folder;

    Release(String folder) {
        this.folder = folder;
    }

    TestDatabase restore() {
        TestDatabase database = TestDatabase.fresh();
        new JdbcTemplate(database.dataSource()).execute(text("dump.sql.gz"));
        return database;
    }

    List<Exchange> writes() {
        return exchanges("writes.jsonl");
    }

    List<Exchange> reads() {
        return exchanges("reads.jsonl.gz");
    }

    List<Exchange> sequel() {
        return exchanges("sequel.jsonl.gz");
    }

    /** Each view's rows, by its name. */
    JsonNode relations() {
        return Api.json(text("relations.json.gz"));
    }

    private List<Exchange> exchanges(String file) {
        return text(file)
                .lines()
                .map(line -> Api.JSON.readValue(line, Exchange.class))
                .toList();
    }

    private String text(String file) {
        try (InputStream stored = new ClassPathResource(folder + file).getInputStream();
                InputStream bytes = file.endsWith(".gz") ? new GZIPInputStream(stored) : stored) {
            return new String(bytes.readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
