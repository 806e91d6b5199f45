package dev.hindsight.definition;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.model.Column;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.Definition;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.Excerpt;
import dev.hindsight.model.Grain;
import dev.hindsight.model.ScdType;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads a definition from a request, and fills in its defaults. */
final class DefinitionReader {

    private static final int MAX_BYTES = 1 << 20;
    private static final LocalDate END_OF_TIME = LocalDate.of(9999, 12, 31);
    private static final BigDecimal MAX_DELETE_PERCENT = BigDecimal.valueOf(25);
    private static final int PERCENT_DIGITS = 6;
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private final Fields fields;
    private final List<Column> columns = new ArrayList<>();

    DefinitionReader(InputStream body, int maxColumns) {
        fields = new Fields(parse(body), "", DefinitionJson.class);
        List<JsonNode> listed = fields.list("columns");
        if (listed.size() > maxColumns) {
            throw fields.fault(
                    "columns",
                    "has " + listed.size() + " entries, and the limit is " + maxColumns
                            + " (hindsight.limits.columns)");
        }
        listed.forEach(column -> columns.add(
                column(new Fields(column, "columns[" + columns.size() + "]", DefinitionJson.ColumnJson.class))));
    }

    /** @param dimension the one that is redefined, whose columns keep their ids */
    Definition definition(@Nullable Dimension dimension) {
        var definition = new Definition(
                fields.texts("key"),
                ColumnIds.assign(columns, dimension),
                fields.scdType().orElse(ScdType.TYPE_2),
                fields.choice("grain", Grain.MICROSECOND),
                timeZone(),
                fields.text("effectiveColumn").orElse(null),
                fields.text("deletedColumn").orElse(null),
                fields.texts("deletedValues"),
                fields.texts("ignoredColumns"),
                fields.choice("onDelete", Definition.OnDelete.CLOSE),
                fields.date("firstVersionFrom").orElse(null),
                fields.has("endOfTime") ? fields.date("endOfTime").orElse(null) : END_OF_TIME,
                fields.choice("validTo", Definition.ValidTo.EXCLUSIVE),
                fields.choice("repeatedSnapshot", Definition.RepeatedSnapshot.REPLACE),
                maxDeletePercent(),
                fields.text("description").orElse(null),
                fields.textsByName("systemColumns"));
        DefinitionRules.check(definition);
        return definition;
    }

    private static Column column(Fields column) {
        ScdType scdType = column.scdType().orElse(null);
        if (scdType == ScdType.TYPE_4) {
            throw column.fault("scdType", "is 4, which is for a whole dimension only. Give the column 2, or no type");
        }
        return new Column(
                0,
                column.text("name").orElseThrow(() -> column.fault("name", "is missing")),
                column.choice("type", ColumnType.TEXT),
                scdType,
                column.flag("backfill"),
                column.texts("aliases"),
                column.text("description").orElse(null),
                column.text("renamedFrom").orElse(null));
    }

    private ZoneId timeZone() {
        try {
            return ZoneId.of(fields.text("timeZone").orElse("UTC"));
        } catch (DateTimeException unknown) {
            throw fields.unfit("timeZone", "a zone such as Europe/Oslo or UTC, or an offset such as +02:00");
        }
    }

    private BigDecimal maxDeletePercent() {
        return fields.get("maxDeletePercent")
                .map(value -> Optional.of(value)
                        .filter(JsonNode::isNumber)
                        .map(number -> number.decimalValue().stripTrailingZeros())
                        .filter(number -> number.scale() <= PERCENT_DIGITS
                                && number.signum() >= 0
                                && number.compareTo(BigDecimal.valueOf(100)) <= 0)
                        .map(number -> new BigDecimal(number.toPlainString()))
                        .orElseThrow(() -> fields.unfit("maxDeletePercent", "a number from 0 to 100")))
                .orElse(MAX_DELETE_PERCENT);
    }

    private static JsonNode parse(InputStream body) {
        try {
            byte[] bytes = body.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw ErrorCode.LIMIT_EXCEEDED.problem("A definition may be up to 1 MB long.");
            }
            JsonNode root = JSON.readTree(bytes);
            if (root.isMissingNode()) {
                throw ErrorCode.MALFORMED_BODY.problem("The body is empty. Send the definition as JSON.");
            }
            return root;
        } catch (JacksonException malformed) {
            throw ErrorCode.MALFORMED_BODY.problem(
                    "The definition is not valid JSON: " + Excerpt.of(malformed.getOriginalMessage()));
        } catch (IOException | NumberFormatException unreadable) {
            throw ErrorCode.MALFORMED_BODY.problem("The definition is cut off or damaged. Send it again whole.");
        }
    }
}
