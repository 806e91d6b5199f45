package dev.hindsight.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.RowSource;
import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.input.upload.Uploads;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.Shortcuts;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** Reads a file into a small table of text: {@code ∅} is null, {@code -} is omitted, and {@code !} is an error. */
public record Reading(RowSpec shape, ReadOptions options, Limits limits, Shortcuts shortcuts) {

    public static final Shortcuts SHORTCUTS = bind(Shortcuts.class, Map.of());

    public static final Limits LIMITS = limits(Map.of());
    public static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    /** Columns as {@code name:type}, where the first is the key and {@code when} is a time position. */
    public static Reading of(String... columns) {
        var wanted = new ArrayList<FieldSpec>();
        for (String column : columns) {
            String[] parts = column.split(":", -1);
            ColumnType type = parts.length == 1
                    ? ColumnType.TEXT
                    : Spelling.parse(ColumnType.class, parts[1]).orElse(null);
            wanted.add(new FieldSpec(parts[0], List.of(), type, wanted.isEmpty()));
        }
        return new Reading(
                new RowSpec(wanted, List.of(), RowSpec.UnknownFields.REFUSE, BERLIN),
                ReadOptions.NONE,
                LIMITS,
                SHORTCUTS);
    }

    public Reading with(RowSpec other) {
        return new Reading(other, options, limits, shortcuts);
    }

    public Reading ignoringUnknown() {
        return with(new RowSpec(shape.wanted(), shape.ignored(), RowSpec.UnknownFields.IGNORE, shape.zone()));
    }

    public Reading option(String name, String value) {
        return new Reading(shape, bind(ReadOptions.class, Map.of(name, value)).orElse(options), limits, shortcuts);
    }

    public Reading limit(String name, String value) {
        return new Reading(shape, options, limits(Map.of(name, value)), shortcuts);
    }

    public Reading without(String shortcut) {
        return new Reading(shape, options, limits, bind(Shortcuts.class, Map.of(shortcut, "false")));
    }

    public List<String> csv(String text) {
        return file("data.csv", text.getBytes(UTF_8));
    }

    public List<String> json(String text) {
        return file("data.json", text.getBytes(UTF_8));
    }

    public List<String> file(String name, byte[] content) {
        try (Upload upload = upload(name, content)) {
            return rows(upload);
        }
    }

    public Upload upload(String name, byte[] content) {
        return new Uploads(limits, shortcuts)
                .of(new ByteArrayInputStream(content), FileMedia.ofFile(null, name), options);
    }

    public List<String> rows(RowSource source) {
        var rows = new ArrayList<String>();
        source.read(shape, row -> rows.add(shown(row)));
        return rows;
    }

    public String shown(InputRow row) {
        if (!row.errors().isEmpty()) {
            RowError error = row.errors().get(0);
            return "!" + error.row() + " " + error.column() + ": " + error.message();
        }
        var cells = new StringJoiner(" | ");
        for (int position = 0; position < shape.wanted().size(); position++) {
            Object value = row.value(position);
            cells.add(!row.has(position) ? "-" : value == null ? "∅" : ColumnType.text(value));
        }
        return cells.toString();
    }

    public static Problem refused(ErrorCode code, String naming, ThrowingCallable reading) {
        Problem problem =
                assertThatExceptionOfType(Problem.class).isThrownBy(reading).actual();
        assertThat(problem.detail()).contains(naming);
        assertThat(problem.code()).as(problem.detail()).isEqualTo(code);
        return problem;
    }

    public static byte[] gzip(byte[] content) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static Limits limits(Map<String, String> settings) {
        return bind(Limits.class, settings);
    }

    private static <T> T bind(Class<T> type, Map<String, String> settings) {
        var source = new MapConfigurationPropertySource();
        settings.forEach((name, value) -> source.put("test." + name, value));
        return new Binder(source).bindOrCreate("test", type);
    }
}
