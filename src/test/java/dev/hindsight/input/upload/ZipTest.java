package dev.hindsight.input.upload;

import static dev.hindsight.input.Reading.refused;
import static dev.hindsight.model.problem.ErrorCode.LIMIT_EXCEEDED;
import static dev.hindsight.model.problem.ErrorCode.MALFORMED_BODY;
import static dev.hindsight.model.problem.ErrorCode.UNSUPPORTED_FORMAT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.xlsx.Xlsx;
import dev.hindsight.testing.TestDimension;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

class ZipTest {

    private static final byte[] CSV = "id,city\n1,Oslo\n".getBytes(UTF_8);

    private final Reading towns = Reading.of("id", "city");

    @Test
    void foldersAndClutterAreNoFiles() throws IOException {
        assertThat(towns.file("a.zip", zip(CSV, "out/", "out/.DS_Store", "out/Towns.CSV", "__MACOSX/out/._Towns.CSV")))
                .containsExactly("1 | Oslo");
    }

    @Test
    void theFilesNameTellsItsFormat() throws IOException {
        byte[] book = new Xlsx()
                .sheet("name='a'", Xlsx.texts("id", "city"), Xlsx.texts("1", "Oslo"))
                .bytes();
        assertThat(towns.file("a.zip", zip(book, "a.xlsx"))).containsExactly("1 | Oslo");
        assertThat(towns.file("a.zip", book)).containsExactly("1 | Oslo");
        assertThat(towns.file("a.zip.gz", Reading.gzip(zip(Reading.gzip(CSV), "a.csv.gz"))))
                .containsExactly("1 | Oslo");
        assertThat(towns.option("delimiter", ",").file("a.zip", zip(CSV, "a.dat")))
                .containsExactly("1 | Oslo");
        try (Upload labelled = new Uploads(towns.limits(), Reading.SHORTCUTS)
                .of(
                        new ByteArrayInputStream(zip(CSV, "a.dat")),
                        FileMedia.ofFile("text/csv", "a.zip"),
                        ReadOptions.NONE)) {
            assertThat(towns.rows(labelled)).containsExactly("1 | Oslo");
        }
        refused(UNSUPPORTED_FORMAT, "a.dat", () -> towns.file("a.zip", zip(CSV, "a.dat")));
        refused(UNSUPPORTED_FORMAT, "b.zip", () -> towns.file("a.zip", zip(zip(CSV, "a.csv"), "b.zip")));
    }

    @Test
    void itMustHoldOneFile() {
        refused(MALFORMED_BODY, "2 files: 'a.csv', 'b.csv'", () -> towns.file("a.zip", zip(CSV, "a.csv", "b.csv")));
        refused(MALFORMED_BODY, "no file", () -> towns.file("a.zip", zip(CSV, "out/")));
    }

    @Test
    void oneThatIsCutOffOrDamagedIsRefused() throws IOException {
        byte[] whole = zip(CSV, "a.csv");
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            refused(MALFORMED_BODY, "not a whole zip", () -> towns.file("a.zip", cut));
        }
        whole[new String(whole, ISO_8859_1).indexOf("Oslo")] = 'A';
        refused(MALFORMED_BODY, "not a whole zip", () -> towns.file("a.zip", whole));
    }

    @Test
    void itExpandsOnlyToTheLimit() {
        refused(
                LIMIT_EXCEEDED,
                "expanded-size",
                () -> towns.limit("expanded-size", "1KB").file("a.zip", zip(new byte[2000], "a.csv")));
    }

    @Test
    void aBodyMayBeOne() throws IOException {
        TestDimension d = TestDimension.cities();
        d.api()
                .type("application/zip")
                .post("/loads?effectiveAt=2024-01-01&quote=double", zip(CSV, "a.csv"))
                .expect(201);
        assertThat(d.history()).containsExactly("1 Oslo 2024-01-01 9999-12-31");
    }

    private static byte[] zip(byte[] content, String... names) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            for (String name : names) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write(name.endsWith("/") ? new byte[0] : content);
            }
        }
        return bytes.toByteArray();
    }
}
