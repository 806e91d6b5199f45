package dev.hindsight.input.suggest.history;

import dev.hindsight.input.suggest.history.SampledSpans.Span;
import dev.hindsight.input.suggest.sample.RowGroups;
import dev.hindsight.input.suggest.sample.SampledField;
import dev.hindsight.input.value.Numbers;
import dev.hindsight.model.value.ColumnType;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the fields that only repeat a row's place in its member's history. As columns, they would open versions. */
final class BookkeepingFields {

    private static final Set<String> YES = Set.of("1", "y", "yes", "t", "true", "x", "a", "active", "current");
    private static final Pattern NAME_OF_FLAG =
            Pattern.compile("(.*_)?(active?|actual|valid|live|open|last|cur\\w*)(_.*)?");
    private static final Pattern NAME_OF_NUMBER = Pattern.compile("(.*_)?(ver|version|rev|revision|seq)(_.*)?");

    /** With fewer old versions than this, an attribute may fit by chance, so its name must suggest bookkeeping too. */
    private static final int CONVINCING_ROWS = 20;

    private final Collection<List<Span>> histories;
    private final long followed;

    BookkeepingFields(Collection<List<Span>> histories) {
        this.histories = histories;
        this.followed =
                histories.stream().mapToLong(history -> history.size() - 1).sum();
    }

    static boolean isFlag(SampledField field) {
        return RowGroups.by(field.cells()).count() <= 3
                && IntStream.range(0, field.cells().size()).anyMatch(row -> isSet(field, row));
    }

    static boolean isSet(SampledField flag, int row) {
        return YES.contains(flag.shown(row).strip().toLowerCase(Locale.ROOT));
    }

    /** Whether the field is on in each member's last row only. One that is off in an open last row is a real attribute. */
    boolean marksCurrentRows(SampledField field) {
        return mayBe(field, NAME_OF_FLAG)
                && isFlag(field)
                && histories.stream()
                        .map(history -> history.get(history.size() - 1))
                        .allMatch(last -> last.to() != null || isSet(field, last.row()))
                && holdsForNearlyAllSteps((span, next) -> !isSet(field, span.row()));
    }

    boolean numbersVersions(SampledField field) {
        return mayBe(field, NAME_OF_NUMBER)
                && field.type() == ColumnType.INTEGER
                && holdsForNearlyAllSteps((span, next) -> {
                    Long number = Numbers.plainWhole(field.shown(span.row()));
                    return number != null
                            && number <= followed
                            && field.shown(next.row()).equals(String.valueOf(number + 1));
                });
    }

    /** A table that was kept by hand has a few rows that are wrong, and a sample may lack some. */
    private boolean holdsForNearlyAllSteps(BiPredicate<Span, Span> rule) {
        long held = histories.stream()
                .mapToLong(history -> IntStream.range(1, history.size())
                        .filter(next -> rule.test(history.get(next - 1), history.get(next)))
                        .count())
                .sum();
        return held * 20 >= followed * 19;
    }

    private boolean mayBe(SampledField field, Pattern name) {
        return followed >= (name.matcher(field.words()).matches() ? 1 : CONVINCING_ROWS);
    }
}
