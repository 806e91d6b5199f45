package dev.hindsight.query.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.query.AtRevision;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.RevisionReader;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Readers take no lock, so a column can be dropped or widened between their reading of the definition and of the rows. */
@Slow
class ReadsDuringRedefinitionTest {

    private final TestService service = TestService.shared();
    private final TestDimension dimension = TestDimension.declare("id:integer, note, born:date", "");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id:integer, note                 | {note=first}
            id:integer, note, born:timestamp | {note=first, born=1990-05-17T00:00:00Z}
            id:integer, note, born:text      | {note=first, born=1990-05-17}
            """)
    void aReaderThatHasSentNothingStartsOver(String columns, String attributes) {
        dimension.load("2024-01-01", "id,note,born", "1,first,1990-05-17");

        Map<String, ?> read = readWhileRedefining(
                columns,
                reading -> reading.presenter()
                        .version(reading.resolve(new SurrogateKey(1)))
                        .attributes());

        assertThat(read).hasToString(attributes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id:integer, note                 | {note=first}
            id:integer, note, born:timestamp | {note=first, born=1990-05-17T00:00:00Z}
            id:integer, note, born:text      | {note=first, born=1990-05-17}
            """)
    void aReaderOfTheJournalShowsTheNewColumns(String columns, String attributes) {
        dimension.load("2024-01-01", "id,note,born", "1,first,1990-05-17");

        Map<String, ?> read = readWhileRedefining(columns, reading -> {
            var listing = new ObservationList(
                    reading,
                    service.bean(Loads.class),
                    service.bean(Ledgers.class),
                    service.bean(MemoryBudget.class),
                    Objects.requireNonNull(new KeyCodec(reading.definition()).memberOf(List.of(1L))));
            return listing.slice(null, 1).entries().get(0).attributes();
        });

        assertThat(read).hasToString(attributes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"id:integer, note", "id:integer, note, born:timestamp"})
    void anExportThatIsUnderWayIsCutAfterRowsThatAreRight(String columns) throws IOException {
        // More than the sockets can buffer, so that the service has to wait for the client.
        List<String> lines = Stream.concat(
                        Stream.of("id,note,born"),
                        IntStream.range(0, 2000).mapToObj(id -> id + "," + "n".repeat(10_000) + ",1990-05-17"))
                .toList();
        dimension.load("2024-01-01", lines.toArray(String[]::new));
        var export = (HttpURLConnection)
                URI.create(service.url() + "/api/v1/dimensions/" + dimension.name() + "/members?select=id,note,born")
                        .toURL()
                        .openConnection(Proxy.NO_PROXY);
        export.setRequestProperty("Accept", "text/csv");
        var received = new ByteArrayOutputStream();

        try (InputStream body = export.getInputStream()) {
            dimension.redefine("?allowLoss=true", columns, "").ok();
            assertThatIOException().isThrownBy(() -> body.transferTo(received));
        }

        String text = received.toString(UTF_8).replace("\r", "");
        assertThat(text).isNotEmpty();
        assertThat(String.join("\n", lines).startsWith(text)).isTrue();
    }

    private <T> T readWhileRedefining(String columns, Function<DimensionAtRevision, T> reader) {
        var redefined = new AtomicBoolean();
        return service.bean(RevisionReader.class).read(dimension.name(), new AtRevision(null, null), reading -> {
            if (!redefined.getAndSet(true)) {
                dimension.redefine("?allowLoss=true", columns, "").ok();
            }
            return reader.apply(reading);
        });
    }
}
