package dev.hindsight.input.debezium;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Cells.Nested;
import dev.hindsight.input.json.JsonObjects.Fields;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Recognises what Debezium writes in place of a value that the database's log does not hold. */
final class StandIns {

    private static final Set<Object> UNAVAILABLE = placeholders("__debezium_unavailable_value");

    /** The zero of each type: of text, numbers, booleans, arrays, JSON, decimals in base64, dates, times and UUIDs. */
    private static final Pattern ZERO = Pattern.compile(
            "|0(\\.0*)?(E-\\d+)?|false|\\[]|\\{}|AA==|\\{\"scale\":0,\"value\":\"AA==\"}"
                    + "|1970-01-01[T0:.]*Z?|00:00[0:.]*Z|\\{\"year\":1970,\"month\":1,\"day\":1,.*|0{8}(-0{4}){3}-0{12}");

    private StandIns() {}

    /** Whether the cell stands for a large value that did not change, and that the database left out of its log. */
    static boolean isUnavailable(@Nullable Object cell) {
        return cell != null && UNAVAILABLE.contains(cell);
    }

    /**
     * Whether a row from PostgreSQL, as it was before a change, may only seem to hold its business key. By default the
     * log has just the primary key of such a row, and Debezium fills in the rest with nulls, zeros and defaults.
     *
     * <p>A key of zero is believed if the row holds nothing else, so that it must be the primary key, which has no
     * nulls. It is also believed if the row is whole. That shows in a value for a nullable column, or else in more values
     * than zeros after the first gap, since a primary key usually leads its table.
     */
    static boolean hideKey(Fields before, Predicate<String> isKey, EventSchema schema) {
        boolean keyInDoubt = false;
        boolean nullInKey = false;
        boolean otherFields = false;
        boolean otherValues = false;
        boolean pastGap = false;
        int valuesOverZeros = 0;
        for (int i = 0; i < before.names().size(); i++) {
            String field = before.names().get(i);
            Object cell = before.cells()[i];
            boolean filler = mayBeFiller(cell, schema.of(field));
            if (!filler && schema.of(field).path("optional").asBoolean(false)) {
                return false;
            } else if (isKey.test(field)) {
                keyInDoubt |= filler;
                nullInKey |= cell == null;
            } else if (!filler) {
                otherValues = true;
                valuesOverZeros += pastGap ? 1 : 0;
            } else if (cell != null) {
                valuesOverZeros--;
            }
            otherFields |= !isKey.test(field);
            pastGap |= filler;
        }
        return otherValues ? keyInDoubt && valuesOverZeros <= 0 : nullInKey && otherFields;
    }

    private static boolean mayBeFiller(@Nullable Object cell, JsonNode field) {
        String shown = Cells.shown(cell);
        if (shown == null || isUnavailable(cell) || ZERO.matcher(shown).matches()) {
            return true;
        }
        JsonNode byDefault = field.path("default");
        return shown.equals(byDefault.isString() ? byDefault.stringValue() : byDefault.toString());
    }

    /** The placeholder takes the form of its column's type, and of {@code binary.handling.mode}. */
    private static Set<Object> placeholders(String text) {
        byte[] bytes = text.getBytes(US_ASCII);
        String base64 = Base64.getEncoder().encodeToString(bytes);
        String map = "{\"" + text + "\":\"" + text + "\"}";
        return Set.of(
                text,
                base64,
                HexFormat.of().formatHex(bytes),
                map,
                new Nested(map),
                new Nested("[\"" + text + "\"]"),
                new Nested("[\"" + base64 + "\"]"),
                new Nested("[\"" + UUID.nameUUIDFromBytes(bytes) + "\"]"),
                new Nested(Arrays.toString(bytes).replace(" ", "")));
    }
}
