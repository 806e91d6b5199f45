package dev.hindsight.maintenance.erase;

import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Turn;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.input.upload.OwnFiles;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.RowFaults;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The keys in a file. It is read as a lookup reads its facts, but any row that names no member refuses the whole list.
 *
 * @param keyColumns the fields that hold the key, if they are not named as its columns
 */
record ListedKeys(Upload file, ReadOptions given, @Nullable String keyColumns, Limits limits) implements Selection {

    @Override
    public void forMembers(Turn turn, Consumer<MemberKey> members) {
        Definition definition = turn.definition();
        List<FieldSpec> fields = fieldsOf(definition.keyColumns());
        var shape =
                new RowSpec(fields, List.of(), RowSpec.UnknownFields.IGNORE, definition.timeZone()).keepingBlankRows();
        var codec = new KeyCodec(definition);
        var faults = new RowFaults(detail -> detail + " Nothing was erased.");
        OwnFiles.forLookup(file, definition, given).read(shape, row -> {
            MemberKey member = memberOf(row, fields, codec, faults);
            if (member != null) {
                members.accept(member);
            }
        });
        faults.refuseIfAny();
    }

    private List<FieldSpec> fieldsOf(List<Column> key) {
        List<String> names = keyColumns == null
                ? key.stream().map(Column::name).toList()
                : UrlValues.fieldsFor("keyColumns", keyColumns, key);
        return IntStream.range(0, key.size())
                .mapToObj(part -> new FieldSpec(
                        names.get(part),
                        keyColumns == null ? key.get(part).aliases() : List.of(),
                        key.get(part).type(),
                        FieldSpec.Role.KEY))
                .toList();
    }

    private @Nullable MemberKey memberOf(InputRow row, List<FieldSpec> fields, KeyCodec codec, RowFaults faults) {
        if (!row.errors().isEmpty()) {
            row.errors().forEach(error -> faults.add(ErrorCode.INVALID_VALUE, error));
            return null;
        }
        List<@Nullable Object> key = new ArrayList<>();
        for (int part = 0; part < fields.size(); part++) {
            if (!row.has(part)) {
                // Taking it for null would, in a nullable column, name another member.
                faults.add(
                        ErrorCode.MISSING_COLUMN,
                        row.error(
                                fields.get(part).name(),
                                null,
                                "The row lacks this field. If the key is under another name, give that in keyColumns."));
                return null;
            }
            key.add(row.value(part));
        }
        MemberKey member = codec.memberOf(key);
        if (member == null) {
            faults.add(
                    ErrorCode.INVALID_VALUE,
                    row.error(
                            null,
                            null,
                            "The key, or a part of it, is null or blank. Fill it in, or leave the row out."));
        } else if (member.bytes().length > limits.keySize().toBytes()) {
            faults.add(
                    ErrorCode.INVALID_VALUE,
                    row.error(
                            null,
                            null,
                            "The key is longer than the limit of "
                                    + limits.keySize().toBytes() + " bytes (hindsight.limits.key-size)."));
            return null;
        }
        return member;
    }
}
