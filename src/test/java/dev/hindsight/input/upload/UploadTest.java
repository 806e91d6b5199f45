package dev.hindsight.input.upload;

import static dev.hindsight.input.Reading.gzip;
import static dev.hindsight.input.Reading.refused;
import static dev.hindsight.model.problem.ErrorCode.INVALID_PARAMETER;
import static dev.hindsight.model.problem.ErrorCode.LIMIT_EXCEEDED;
import static dev.hindsight.model.problem.ErrorCode.MALFORMED_BODY;
import static dev.hindsight.model.problem.ErrorCode.UNSUPPORTED_FORMAT;
import static dev.hindsight.testing.Concurrently.meanwhile;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hindsight.input.Reading;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.rows.NativeRows;
import dev.hindsight.input.spec.ReadOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.io.input.BrokenInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.springframework.mock.web.MockHttpServletRequest;

class UploadTest {

    private static final byte[] CSV = "id,town\n1,Oslo\n".getBytes(UTF_8);

    private final Reading towns = Reading.of("id:integer", "town");
    private final Uploads uploads = new Uploads(Reading.LIMITS, Reading.SHORTCUTS);

    private static MockHttpServletRequest request(String contentType, byte[] body) {
        var request = new MockHttpServletRequest("POST", "/");
        request.setContentType(contentType);
        request.setContent(body);
        return request;
    }

    private static MockHttpServletRequest form(String boundary, String... parts) {
        String body = "--" + boundary + String.join("\r\n--" + boundary, parts) + "\r\n--" + boundary + "--\r\n";
        return request("multipart/form-data; boundary=" + boundary, body.getBytes(ISO_8859_1));
    }

    private static String part(String name, String fileName, String type, byte[] content) {
        return "\r\nContent-Disposition: form-data; name=\"%s\"; filename=\"%s\"\r\nContent-Type: %s\r\n\r\n%s"
                .formatted(name, fileName, type, new String(content, ISO_8859_1));
    }

    private String digest(MockHttpServletRequest request, ReadOptions options) {
        try (Upload upload = uploads.receive(request, options)) {
            assertThat(towns.rows(upload)).containsExactly("1 | Oslo");
            return upload.digest();
        }
    }

    @Test
    void aFileIsTheSameHoweverItIsWrapped() {
        var gzipped = request("text/csv", gzip(CSV));
        gzipped.addHeader("Content-Encoding", "gzip");
        var gzippedForm = form("c", part("file", "a", "text/csv", CSV));
        gzippedForm.setContent(gzip(Objects.requireNonNull(gzippedForm.getContentAsByteArray())));
        gzippedForm.addHeader("Content-Encoding", "gzip");

        assertThat(Stream.of(
                                gzipped,
                                gzippedForm,
                                form("a", part("file", "Towns.CSV", "application/vnd.ms-excel", CSV)),
                                form("b", part("file", "a.csv.gz", "application/octet-stream", gzip(CSV))))
                        .map(request -> digest(request, ReadOptions.NONE)))
                .containsOnly(digest(request("text/csv", CSV), ReadOptions.NONE))
                .doesNotContain(
                        digest(
                                request("text/csv", CSV),
                                towns.option("null-value", "x").options()),
                        digest(request("text/csv", "id,town\n1.0,Oslo\n".getBytes(UTF_8)), ReadOptions.NONE));
    }

    @Test
    void aDigestIsWhatEarlierReleasesStored() {
        assertThat(digest(request("text/csv", CSV), ReadOptions.NONE))
                .isEqualTo("210f7bdc6240f3adaa5c14b32b7ea18ac3cacaa0983269dae7236ce97573ebf1");
        ReadOptions stated = towns.option("delimiter", "comma")
                .option("decimal-separator", ",")
                .option("date-order", "dmy")
                .option("null-value", "N/A")
                .options();
        assertThat(digest(request("text/csv", CSV), stated))
                .isEqualTo("c1edd93f61ef9b9f8bf5e545b5617732a9f9d35209d4bbdc93554bfa2b9dfb13");
    }

    @Test
    void eachOptionChangesTheDigest() {
        Reading events = towns.option("format", "debezium");
        assertThat(Stream.of(
                                towns.upload("a.csv", CSV),
                                towns.option("quote", "none").upload("a.csv", CSV),
                                towns.option("skip-footer", "1").upload("a.csv", CSV),
                                towns.upload("a.json", CSV),
                                towns.option("rows-at", "a").upload("a.json", CSV),
                                events.upload("a.json", CSV),
                                events.option("table", "a").upload("a.json", CSV),
                                events.option("table", "a,b").upload("a.json", CSV))
                        .map(upload -> {
                            try (upload) {
                                return upload.digest();
                            }
                        }))
                .doesNotHaveDuplicates();
    }

    @Test
    void defaultsYieldToTheRequestAndToTheFormat() {
        ReadOptions defaults = towns.option("format", "debezium")
                .option("table", "town")
                .option("sheet", "A")
                .option("rows-at", "items")
                .option("date-order", "dmy")
                .option("null-value", "x")
                .options();
        Reading given = towns.option("null-value", "Oslo");
        try (Upload upload = uploads.receive(request("text/csv", CSV), given.options(), defaults)) {
            assertThat(upload.options())
                    .isEqualTo(given.option("date-order", "dmy").options());
            try (Upload view = upload.withOptions(ReadOptions.NONE, defaults)) {
                assertThat(towns.rows(view)).containsExactly("1 | Oslo");
            }
            assertThat(towns.rows(upload)).containsExactly("1 | ∅");
        }
        refused(INVALID_PARAMETER, "table", () -> towns.option("table", "town").upload("a.json", CSV));
        refused(
                INVALID_PARAMETER,
                "skipFooter",
                towns.option("skip-footer", "-1").options()::check);
    }

    @Test
    void aFormHoldsOneWholeFile() {
        String file = part("file", "a.csv", "text/csv", CSV);
        refused(INVALID_PARAMETER, "'mode'", () -> receive(form("a", file, part("mode", "", "text/plain", CSV))));
        refused(
                UNSUPPORTED_FORMAT,
                "a.xls",
                () -> receive(form("a", part("file", "a.xls", "application/vnd.ms-excel", CSV))));
        refused(
                MALFORMED_BODY,
                "cut off",
                () -> receive(request("multipart/form-data; boundary=a", ("--a" + file).getBytes(UTF_8))));
        refused(MALFORMED_BODY, "damaged", () -> receive(request("multipart/form-data", CSV)));
    }

    @Test
    void aCompressedFormIsCheckedToItsEnd() {
        var form = form("c", part("file", "a", "text/csv", CSV));
        byte[] compressed = gzip(Objects.requireNonNull(form.getContentAsByteArray()));
        form.setContent(Arrays.copyOf(compressed, compressed.length - 1));
        form.addHeader("Content-Encoding", "gzip");

        refused(MALFORMED_BODY, "cut off", () -> receive(form));
    }

    @Test
    void aWrongLabelNamesTheHeaderToSend() {
        refused(UNSUPPORTED_FORMAT, "Content-Type: text/csv", () -> receive(new MockHttpServletRequest()));
        refused(UNSUPPORTED_FORMAT, "curl", () -> receive(request("application/x-www-form-urlencoded", CSV)));
        refused(UNSUPPORTED_FORMAT, "charset", () -> FileMedia.ofBody("text/csv; charset=klingon"));
    }

    @Test
    void optionsAreCheckedOnReceipt() {
        refused(
                INVALID_PARAMETER,
                "delimiter",
                () -> towns.option("delimiter", "ab").upload("a.csv", CSV));
        refused(
                INVALID_PARAMETER,
                "decimalSeparator",
                () -> towns.option("decimal-separator", ";").upload("a.csv", CSV));
        refused(
                INVALID_PARAMETER,
                "debezium",
                () -> towns.option("format", "debezium").upload("a.csv", CSV));
        refused(INVALID_PARAMETER, "sheet", () -> towns.option("sheet", "A").upload("a.csv", CSV));
    }

    @Test
    void aStatedLengthPastTheLimitIsRefusedUnread() throws IOException {
        var request = request("text/csv", CSV);
        var strict = new Uploads(towns.limit("body-size", "10B").limits(), Reading.SHORTCUTS);
        refused(LIMIT_EXCEEDED, "body-size", () -> strict.receive(request, ReadOptions.NONE));
        assertThat(request.getInputStream().readAllBytes()).isEqualTo(CSV);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theSpoolHasNoNameAndGoesWithItsUploadOrItsSender() throws IOException {
        List<String> before = openSpools();
        try (Upload upload = towns.upload("a.csv", CSV)) {
            assertThat(meanwhile(() -> towns.rows(upload)).join()).isEqualTo(towns.rows(upload));
            assertThat(openSpools()).hasSize(before.size() + 1).allMatch(file -> file.endsWith("(deleted)"));
        }
        InputStream hangsUp = new BrokenInputStream();
        refused(MALFORMED_BODY, "cut off", () -> uploads.of(hangsUp, FileMedia.ofBody("text/csv"), ReadOptions.NONE));
        assertThat(openSpools()).isEqualTo(before);
    }

    @Test
    void aConsumersFailurePassesUntouched() {
        var stop = new UncheckedIOException(new IOException("stop"));
        try (Upload upload = towns.upload("a.csv", CSV)) {
            assertThatThrownBy(() -> upload.read(towns.shape(), row -> {
                        throw stop;
                    }))
                    .isSameAs(stop);
        }
    }

    @Test
    void echoGivesTheRowsOfReadAsTheyCame() {
        Reading facts =
                towns.with(Reading.of("id:integer").ignoringUnknown().shape().keepingBlankRows());
        String csv = "Sales\nID ;Amount\n 007;-5,50\n\n;\n2;\n";
        assertThat(facts.csv(csv)).containsExactly("7", "∅", "2");
        assertThat(echo(facts, "a.csv", csv))
                .containsExactly("[ID , Amount]", "[ 007, -5,50]", "[null, null]", "[2, null]");
        assertThat(facts.csv("id\n1\n\n2\n")).containsExactly("1", "∅", "2");
        assertThat(echo(facts, "a.json", "{\"id\": 1.0} {\"tags\": [1, {}], \"id\": null} {}"))
                .containsExactly("[id, tags]", "[1.0, null]", "[null, [1,{}]]", "[null, null]");
    }

    @Test
    void nativeValuesAreConvertedAsAFilesAre() {
        Reading row = Reading.of("id:decimal", "code", "day:date", "seen:timestamp", "tags:json");
        NativeRows.Batch batch = new NativeRows(row.limits())
                .start(row.shape(), List.of("ID", "Code", "Day", "Seen", "Tags"), ReadOptions.NONE);
        var noon = LocalDateTime.of(2023, 7, 1, 12, 0);

        assertThat(row.shown(batch.row(
                        1, new Object[] {0.1f, new BigDecimal("1.50"), LocalDate.of(2023, 7, 1), noon, "[1.0]"})))
                .isEqualTo("0.1 | 1.50 | 2023-07-01 | 2023-07-01T10:00:00Z | [1]");
        assertThat(batch.row(2, new Object[] {Double.NaN, new byte[1], noon, LocalDateTime.MAX, null})
                        .errors())
                .map(error -> error.row() + " " + error.column())
                .containsExactly("2 id", "2 code", "2 day", "2 seen");
    }

    private void receive(MockHttpServletRequest request) {
        uploads.receive(request, ReadOptions.NONE).close();
    }

    private static List<String> echo(Reading reading, String name, String content) {
        var lines = new ArrayList<String>();
        try (Upload upload = reading.upload(name, content.getBytes(UTF_8))) {
            upload.echo(reading.shape(), header -> lines.add(header.toString()), cells -> lines.add(cells.toString()));
        }
        return lines;
    }

    private static List<String> openSpools() throws IOException {
        var spools = new ArrayList<String>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    spools.add(Files.readSymbolicLink(descriptor).toString());
                } catch (NoSuchFileException closedMeanwhile) {
                    // By another thread.
                }
            }
        }
        return spools.stream().filter(file -> file.contains(".upload")).toList();
    }
}
