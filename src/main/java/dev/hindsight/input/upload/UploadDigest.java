package dev.hindsight.input.upload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.model.value.JsonValue;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * The hash by which a retry under an {@code Idempotency-Key} is known to be the same upload. It is stored, so an
 * upload must hash the same in every release: a new option counts only where it is set, and then by name.
 */
final class UploadDigest {

    private UploadDigest() {}

    static String of(FileContent content, ReadOptions options) {
        String byPosition = Stream.<@Nullable Object>of(
                        content.media().kind(),
                        content.media().charset(),
                        options.format(),
                        options.separator(),
                        options.decimalMark(),
                        options.dateOrder(),
                        options.nullValue(),
                        options.sheet())
                .map(part ->
                        part == null ? "-" : JsonValue.ofText(part.toString()).canonical())
                .collect(Collectors.joining());
        String byName = named("quote", options.quote())
                + named("skipFooter", options.skipFooter())
                + named("rowsAt", options.rowsAt())
                + named("header", options.header())
                + named("epoch", options.epoch())
                + options.table().stream()
                        .sorted()
                        .map(table -> named("table", table))
                        .collect(Collectors.joining());
        MessageDigest sha256 = DigestUtils.getSha256Digest();
        // The names come first, since after the positions they could be taken for the start of the file.
        sha256.update((byName + byPosition).getBytes(UTF_8));
        try (InputStream bytes = content.bytes()) {
            return HexFormat.of().formatHex(DigestUtils.digest(sha256, bytes));
        } catch (IOException e) {
            throw content.unreadable(e, 0);
        }
    }

    private static String named(String option, @Nullable Object value) {
        return value == null
                ? ""
                : option + "=" + JsonValue.ofText(value.toString()).canonical();
    }
}
