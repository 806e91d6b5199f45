package dev.hindsight.input.debezium;

import static dev.hindsight.input.debezium.DebeziumTimes.sinceEpoch;
import static dev.hindsight.input.debezium.DebeziumTimes.sinceMidnight;
import static dev.hindsight.input.debezium.DebeziumTimes.withoutZ;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.MICROS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.NANOS;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Cells.Nested;
import dev.hindsight.input.cell.Cells.Numeral;
import dev.hindsight.input.cell.Cells.Unreadable;
import dev.hindsight.input.value.UnfitValue;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.platform.Limits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Base64;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Undoes the encodings of Debezium and Kafka Connect, by an event's schema where it has one. */
final class DebeziumValues {

    private static final String SEND_SCHEMAS = "Send events with their schemas (value.converter.schemas.enable=true)";
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]++={0,2}");

    private final Limits limits;
    private final ZoneId zone;
    /** Fields that have shown a number in a string that cannot be base64. */
    private final Set<String> spelledOut = new HashSet<>();

    DebeziumValues(Limits limits, ZoneId zone) {
        this.limits = limits;
        this.zone = zone;
    }

    @Nullable
    Object decode(String field, @Nullable Object cell, ColumnType wanted, EventSchema schema, EventSource source) {
        if (cell == null || StandIns.isUnavailable(cell)) {
            return cell == null ? null : Cells.OMITTED;
        }
        JsonNode described = schema.of(field);
        try {
            return described.isMissingNode()
                    ? undescribed(field, cell, wanted, source)
                    : described(described, cell, wanted, source);
        } catch (UnfitValue e) {
            return new Unreadable(String.valueOf(Cells.shown(cell)), e.getMessage());
        } catch (ArithmeticException | DateTimeException | IllegalArgumentException e) {
            return new Unreadable(String.valueOf(Cells.shown(cell)), "Out of range, or not what its schema says.");
        }
    }

    private Object described(JsonNode field, Object cell, ColumnType wanted, EventSource source) {
        String type = field.path("name").asString("");
        return switch (type) {
            case "io.debezium.time.Date", "org.apache.kafka.connect.data.Date" -> sinceEpoch(cell, DAYS);
            case "io.debezium.time.Timestamp", "org.apache.kafka.connect.data.Timestamp" -> sinceEpoch(cell, MILLIS);
            case "io.debezium.time.MicroTimestamp" -> sinceEpoch(cell, MICROS);
            case "io.debezium.time.NanoTimestamp" -> sinceEpoch(WrappedNanos.refuse(cell, source), NANOS);
            case "io.debezium.time.Time", "org.apache.kafka.connect.data.Time" -> sinceMidnight(cell, MILLIS);
            case "io.debezium.time.MicroTime" -> sinceMidnight(cell, MICROS);
            case "io.debezium.time.NanoTime" -> sinceMidnight(cell, NANOS);
            // Values of these types end in Z, although their columns have no zone.
            case "io.debezium.time.IsoDate", "io.debezium.time.IsoTime", "io.debezium.time.IsoTimestamp" ->
                withoutZ(cell);
            case "org.apache.kafka.connect.data.Decimal" ->
                cell instanceof String bytes
                        ? decimal(bytes, field.path("parameters").path("scale"))
                        : cell;
            case "io.debezium.data.VariableScaleDecimal" -> variableScale(cell);
            default -> {
                if (cell instanceof String && field.path("type").asString("").equals("bytes") && isNumeric(wanted)) {
                    throw new UnfitValue("The schema gives these bytes no scale, so they are no number.");
                }
                yield type.startsWith("io.debezium.time.Structured") ? structured(cell, wanted) : cell;
            }
        };
    }

    private Object undescribed(String field, Object cell, ColumnType wanted, EventSource source) {
        if (cell instanceof Nested) {
            return isNumeric(wanted) ? variableScale(cell) : structured(cell, wanted);
        } else if (wanted == ColumnType.DATE) {
            // Every mode counts a date in days. A timestamp's count would be out of range.
            return cell instanceof String text && text.length() == 11 ? withoutZ(text) : daysOrAsItIs(cell);
        } else if (wanted == ColumnType.TIMESTAMP) {
            requirePlainTimestamp(cell, source);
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

    private void requirePlainTimestamp(Object cell, EventSource source) {
        if (cell instanceof Numeral) {
            throw new UnfitValue(
                    "Without the event's schema, the unit of this number is not known. " + SEND_SCHEMAS + ".");
        } else if (cell instanceof String text
                && !source.predatesIsoStrings()
                && DebeziumTimes.mayHaveFalseZ(text, zone)) {
            throw new UnfitValue("Only the event's schema tells whether this time is in UTC or in " + zone
                    + ", since time.precision.mode=isostring adds a Z to times with no zone too. " + SEND_SCHEMAS
                    + ".");
        }
    }

    private static Object structured(Object cell, ColumnType wanted) {
        return cell instanceof Nested parts && wanted != ColumnType.JSON ? DebeziumTimes.structured(parts) : cell;
    }

    private static Object daysOrAsItIs(Object cell) {
        if (cell instanceof Numeral numeral && numeral.spelling().length() > "2932896".length()) {
            throw new UnfitValue("Too large for a count of days, and without the event's schema its unit is not known. "
                    + SEND_SCHEMAS + ".");
        }
        return sinceEpoch(cell, DAYS);
    }

    private Object variableScale(Object cell) {
        JsonNode parts = EventSchema.tree(cell instanceof Nested nested ? nested.json() : null);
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
}
