package dev.hindsight.load.row;

import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the member that a row is about. */
public final class RowKeys {

    private final List<Column> columns;
    private final int[] fields;
    private final KeyCodec codec;
    private final long maxBytes;

    public RowKeys(Definition definition, LoadFields loadFields, Limits limits) {
        columns = definition.keyColumns();
        fields = Arrays.stream(definition.positionsOf(columns))
                .map(loadFields::ofColumn)
                .toArray();
        codec = new KeyCodec(definition);
        maxBytes = limits.keySize().toBytes();
    }

    /** Gives {@link RejectedRows#ANYBODY} for a key that cannot be read, and {@link RejectedRows#NOBODY} for a blank or overlong one. */
    public MemberKey memberOf(InputRow row, List<RowFault> faults) {
        List<@Nullable Object> values = new ArrayList<>(fields.length);
        for (int part = 0; part < fields.length; part++) {
            if (!row.has(fields[part]) && isUnreadable(row, columns.get(part))) {
                return RejectedRows.ANYBODY;
            }
            values.add(row.value(fields[part]));
        }
        MemberKey member = codec.memberOf(values);
        if (member == null) {
            faults.add(blank(row, values));
            return RejectedRows.NOBODY;
        }
        if (member.bytes().length > maxBytes) {
            faults.add(new RowFault(
                    ErrorCode.INVALID_VALUE,
                    row.error(
                            columns.get(0).name(),
                            codec.describe(member),
                            "The key is longer than the limit of " + maxBytes
                                    + " bytes (hindsight.limits.key-size).")));
            return RejectedRows.NOBODY;
        }
        return member;
    }

    private static boolean isUnreadable(InputRow row, Column column) {
        return row.isMisshapen()
                || row.errors().stream().anyMatch(error -> column.name().equals(error.column()));
    }

    private RowFault blank(InputRow row, List<@Nullable Object> values) {
        boolean allBlank = values.stream().allMatch(KeyCodec::isBlank);
        int part = IntStream.range(0, fields.length)
                .filter(index -> KeyCodec.isBlank(values.get(index))
                        && !columns.get(index).nullable())
                .findFirst()
                .orElse(0);
        String advice = allBlank
                ? "A key is never null or blank. Fill it in, or leave the row out."
                : "This part of the key is null or blank. Fill it in or, if null is one of its values, declare the column as nullable.";
        return new RowFault(
                ErrorCode.INVALID_VALUE, row.error(columns.get(part).name(), (String) values.get(part), advice));
    }
}
