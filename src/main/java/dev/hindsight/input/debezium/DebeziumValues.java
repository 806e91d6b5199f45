package dev.hindsight.input.debezium;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.MICROS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.NANOS;

import dev.hindsight.input.InputRow;
import dev.hindsight.input.value.Cells;
import dev.hindsight.input.value.Cells.Nested;
import dev.hindsight.input.value.Cells.Numeral;
import dev.hindsight.input.value.Cells.Unreadable;
import dev.hindsight.input.value.UnfitValue;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.FieldNames;
import dev.hindsight.platform.Limits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** Undoes the encodings of Debezium and Kafka Connect, by an event's schema where it has one. */
final class DebeziumValues {

    private static final String SEND_SCHEMAS = "Send events with their schemas (value.converter.schemas.enable=true)";
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]++={0,2}");
    private static final Set<Object> UNAVAILABLE = placeholders("__debezium_unavailable_value");

    private final Limits limits;
    private final Map<String, JsonNode> fieldSchemas = new HashMap<>();
    /** Fields that have shown a number in a string that cannot be base64. */
    private final Set<String> spelledOut = new HashSet<>();

    private @Nullable String schema;

    DebeziumValues(Limits limits) {
        this.limits = limits;
    }

    /** Every event repeats its table's schema, so it is parsed only when it changes. */
    void useSchema(@Nullable String json) {
        if (Objects.equals(json, schema)) {
            return;
        }
        schema = json;
        fieldSchemas.clear();
        for (JsonNode part : tree(json).path("fields")) {
            if (Set.of("before", "after").contains(part.path("field").asString(""))) {
                part.path("fields")
                        .forEach(field -> fieldSchemas.put(field.path("field").asString(""), field));
            }
        }
    }

    /** Whether the cell stands for a large value that did not change, and that the database left out of its log. */
    static boolean isUnavailable(@Nullable Object cell) {
        return cell != null && UNAVAILABLE.contains(cell);
    }

    @Nullable
    Object decode(String field, @Nullable Object cell, ColumnType wanted) {
        if (cell == null || isUnavailable(cell)) {
            return cell == null ? null : InputRow.OMITTED;
        }
        JsonNode described = fieldSchemas.get(field);
        try {
            return described == null ? undescribed(field, cell, wanted) : described(described, cell, wanted);
        } catch (UnfitValue e) {
            return new Unreadable(String.valueOf(Cells.shown(cell)), e.getMessage());
        } catch (ArithmeticException | DateTimeException | IllegalArgumentException e) {
            return new Unreadable(String.valueOf(Cells.shown(cell)), "Out of range, or not what its schema says.");
        }
    }

    private Object described(JsonNode field, Object cell, ColumnType wanted) {
        return switch (field.path("name").asString("")) {
            case "io.debezium.time.Date", "org.apache.kafka.connect.data.Date" -> sinceEpoch(cell, DAYS);
            case "io.debezium.time.Timestamp", "org.apache.kafka.connect.data.Timestamp" -> sinceEpoch(cell, MILLIS);
            case "io.debezium.time.MicroTimestamp" -> sinceEpoch(cell, MICROS);
            case "io.debezium.time.NanoTimestamp" -> sinceEpoch(cell, NANOS);
            case "io.debezium.time.Time", "org.apache.kafka.connect.data.Time" -> sinceMidnight(cell, MILLIS);
            case "io.debezium.time.MicroTime" -> sinceMidnight(cell, MICROS);
            case "io.debezium.time.NanoTime" -> sinceMidnight(cell, NANOS);
            // These end in Z, although their columns have no zone.
            case "io.debezium.time.IsoDate", "io.debezium.time.IsoTimestamp" -> withoutZ(cell);
            case "org.apache.kafka.connect.data.Decimal" ->
                cell instanceof String bytes
                        ? decimal(bytes, field.path("parameters").path("scale"))
                        : cell;
            case "io.debezium.data.VariableScaleDecimal" -> variableScale(cell);
            default -> {
                if (cell instanceof String && field.path("type").asString("").equals("bytes") && isNumeric(wanted)) {
                    throw new UnfitValue("The schema gives these bytes no scale, so they are no number.");
                }
                yield cell;
            }
        };
    }

    private Object undescribed(String field, Object cell, ColumnType wanted) {
        if (wanted == ColumnType.DATE) {
            // Every mode counts a date in days. A timestamp's count would be out of range.
            return cell instanceof String text && text.length() == 11 ? withoutZ(text) : daysOrAsItIs(cell);
        } else if (wanted == ColumnType.TIMESTAMP && cell instanceof Numeral) {
            throw new UnfitValue("Without the event's schema, the unit of this number is not known. " + SEND_SCHEMAS
                    + ", or set the connector's time.precision.mode=isostring.");
        } else if (isNumeric(wanted) && cell instanceof Nested) {
            return variableScale(cell);
        } else if (isNumeric(wanted) && cell instanceof String text) {
            if (text.length() % 4 != 0 || !BASE64.matcher(text).matches()) {
                spelledOut.add(FieldNames.normalize(field));
            } else if (!spelledOut.contains(FieldNames.normalize(field))) {
                throw new UnfitValue("This may be a decimal in base64, whose scale only the event's schema tells. "
                        + SEND_SCHEMAS + ", or set value.converter.decimal.format=NUMERIC.");
            }
        }
        return cell;
    }

    static @Nullable Long count(Numeral numeral) {
        try {
            return Long.valueOf(numeral.spelling());
        } catch (NumberFormatException e) {
            return null;
        }
    }

    private static Object daysOrAsItIs(Object cell) {
        if (cell instanceof Numeral numeral && numeral.spelling().length() > "2932896".length()) {
            throw new UnfitValue("Too large for a count of days, and without the event's schema its unit is not known. "
                    + SEND_SCHEMAS + ".");
        }
        return sinceEpoch(cell, DAYS);
    }

    /** A timestamp without a zone is counted as if its clock were in UTC, so it stays a local time here. */
    private static Object sinceEpoch(Object cell, ChronoUnit unit) {
        if (!(cell instanceof Numeral numeral)) {
            return cell;
        }
        long count = Long.parseLong(numeral.spelling());
        if (count == Long.MAX_VALUE || count == Long.MIN_VALUE) {
            throw new UnfitValue("Stands for infinity, which is no time.");
        }
        return unit == DAYS
                ? LocalDate.ofEpochDay(count)
                : LocalDate.EPOCH.atStartOfDay().plus(count, unit);
    }

    private static Object sinceMidnight(Object cell, ChronoUnit unit) {
        return cell instanceof Numeral numeral
                ? LocalTime.ofNanoOfDay(
                        Duration.of(Long.parseLong(numeral.spelling()), unit).toNanos())
                : cell;
    }

    private static Object withoutZ(Object cell) {
        return cell instanceof String text && text.endsWith("Z") ? text.substring(0, text.length() - 1) : cell;
    }

    private Object variableScale(Object cell) {
        JsonNode parts = tree(cell instanceof Nested nested ? nested.json() : null);
        return parts.path("value").isString() ? decimal(parts.path("value").asString(), parts.path("scale")) : cell;
    }

    /** The bytes are the unscaled value in two's complement, the most significant first. */
    private BigDecimal decimal(String base64, JsonNode scale) {
        if (!scale.isValueNode() || scale.isNull()) {
            throw new UnfitValue("The event does not give this decimal's scale.");
        }
        int places = Integer.parseInt(scale.asString());
        if (base64.length() > limits.digits() || Math.abs((long) places) > limits.digits() + limits.exponent()) {
            throw new UnfitValue("Past the limit for a number, of " + limits.digits() + " digits.");
        }
        return new BigDecimal(new BigInteger(Base64.getDecoder().decode(base64)), places);
    }

    private static boolean isNumeric(ColumnType type) {
        return type == ColumnType.DECIMAL || type == ColumnType.INTEGER;
    }

    private static JsonNode tree(@Nullable String json) {
        try {
            return json == null
                    ? MissingNode.getInstance()
                    : JsonMapper.shared().readTree(json);
        } catch (JacksonException | NumberFormatException pastJacksonsLimits) {
            return MissingNode.getInstance();
        }
    }

    /** The placeholder takes the form of its column's type. */
    private static Set<Object> placeholders(String text) {
        byte[] bytes = text.getBytes(US_ASCII);
        String base64 = Base64.getEncoder().encodeToString(bytes);
        String map = "{\"" + text + "\":\"" + text + "\"}";
        return Set.of(
                text,
                base64,
                map,
                new Nested(map),
                new Nested("[\"" + text + "\"]"),
                new Nested("[\"" + base64 + "\"]"),
                new Nested("[\"" + UUID.nameUUIDFromBytes(bytes) + "\"]"),
                new Nested(Arrays.toString(bytes).replace(" ", "")));
    }
}
