package dev.hindsight.input.suggest.sample;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.model.value.ColumnType;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A field's text, seen without its letter case. */
public final class LetterCases {

    private LetterCases() {}

    public static RowGroups ignoring(SampledField field) {
        return RowGroups.by(field.cells().stream()
                .<@Nullable Object>map(cell -> cell instanceof String text && field.type() == ColumnType.TEXT
                        ? text.toLowerCase(Locale.ROOT)
                        : cell)
                .toList());
    }

    /** The {@code letterCase} that changes fewer of the field's values. */
    public static String usualIn(SampledField field) {
        List<String> texts = field.cells().stream()
                .map(cell -> Objects.toString(Cells.shown(cell), ""))
                .toList();
        long upper = texts.stream()
                .filter(text -> text.equals(text.toUpperCase(Locale.ROOT)))
                .count();
        long lower = texts.stream()
                .filter(text -> text.equals(text.toLowerCase(Locale.ROOT)))
                .count();
        return upper > lower ? "upper" : "lower";
    }
}
