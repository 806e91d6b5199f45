package dev.hindsight.input.suggest;

import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.suggest.history.HistoryTableSearch;
import dev.hindsight.input.suggest.history.HistoryTableSearch.HistoryTable;
import dev.hindsight.input.suggest.sample.ColumnNaming;
import dev.hindsight.input.suggest.sample.FieldRoles;
import dev.hindsight.input.suggest.sample.FileSample;
import dev.hindsight.input.suggest.sample.KeyCandidates;
import dev.hindsight.input.suggest.sample.LetterCases;
import dev.hindsight.input.suggest.sample.SampledField;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.platform.Limits;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Proposes a definition for a file. */
@Component
public class Suggestions {

    private static final Pattern DELETED_AT =
            Pattern.compile("(deleted|removed|deletion)_?(at|on|date|time|ts)|date_deleted");

    private final Limits limits;

    public Suggestions(Limits limits) {
        this.limits = limits;
    }

    /**
     * Takes one or more extracts of a table, oldest first. The last one's read options hold for all.
     *
     * @param maxRejects how many rows with too many or too few cells may be left out
     */
    public Suggestion suggest(long maxRejects, Upload... uploads) {
        Upload last = uploads[uploads.length - 1];
        Set<String> doubts = new LinkedHashSet<>();
        ReadOptions options = OptionSearch.neededBy(last, limits);
        FileSample sample = FileSample.of(List.of(last.withOptions(options, ReadOptions.NONE)), limits, maxRejects);
        // Change events have times of their own, whatever the table that they come from keeps.
        Optional<HistoryTable> history = last.ordered() ? Optional.empty() : HistoryTableSearch.in(sample, doubts::add);
        if (history.isEmpty() && uploads.length > 1) {
            sample = FileSample.of(
                    Stream.of(uploads)
                            .map(upload -> upload.withOptions(upload.options(), options))
                            .toList(),
                    limits,
                    maxRejects);
        }
        FieldRoles roles = history.isPresent() ? history.get().roles() : oneRowForEachMember(sample, doubts::add);
        if (options.footerRows() > last.options().footerRows()) {
            doubts.add(
                    "The file's end is taken for a footer. If every row is a member, take skipFooter out, or each load drops the last.");
        }

        List<ColumnNaming.Name> names =
                ColumnNaming.of(roles.columns().stream().map(SampledField::name).toList());
        var columns = new ArrayList<Suggestion.Column>();
        var key = new ArrayList<String>();
        for (SampledField field : roles.columns()) {
            ColumnNaming.Name name = names.get(columns.size());
            boolean inKey = roles.key().contains(field);
            if (inKey) {
                key.add(name.name());
            }
            columns.add(new Suggestion.Column(
                    name.name(),
                    field.type(),
                    name.aliases(),
                    (inKey && field.hasGaps()) ? Boolean.TRUE : null,
                    roles.caseless().contains(field) ? LetterCases.usualIn(field) : null));
        }
        return new Suggestion(
                key,
                columns,
                Stream.concat(sample.unmatchable().stream(), roles.ignored().stream())
                        .toList(),
                roles.deletedColumn(),
                roles.deletedValues(),
                options.given(),
                history.map(HistoryTable::importing).orElse(null),
                List.copyOf(doubts));
    }

    private FieldRoles oneRowForEachMember(FileSample sample, Consumer<String> doubts) {
        SampledField deletedAt = sample.fields().stream()
                .filter(Suggestions::isDeletedAt)
                .findFirst()
                .orElse(null);
        List<SampledField> columns = sample.fields().stream()
                .filter(field -> !field.equals(deletedAt))
                .toList();
        var search = new KeySearch(new KeyCandidates(columns, limits), sample);
        List<SampledField> key = search.find(doubts);
        List<SampledField> caseless =
                key.stream().filter(part -> search.ignoresCase(part, key)).toList();
        return deletedAt == null
                ? new FieldRoles(columns, key, caseless, List.of(), null, List.of())
                : new FieldRoles(columns, key, caseless, List.of(), deletedAt.name(), List.of("*"));
    }

    /** A {@code deleted_at} that is filled in every row has a placeholder for living members, and would delete them all. */
    private static boolean isDeletedAt(SampledField field) {
        boolean times = field.type() == ColumnType.DATE || field.type() == ColumnType.TIMESTAMP;
        return DELETED_AT.matcher(field.words()).matches() && (field.isEmpty() || (times && field.hasGaps()));
    }
}
