package dev.hindsight.definition;

import dev.hindsight.catalog.Effect;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.definition.Renamable;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How two definitions of one dimension differ, and what that takes. */
record DefinitionChange(Definition before, Definition after) {

    /** Refuses what stored rows cannot follow. */
    void checkPossible(Predicate<Feed> hasActiveLoad) {
        List<String> fixed = new ArrayList<>();
        if (changesKeyColumns()) {
            fixed.add("the key or its types");
        } else if (changesInKey(Column::letterCase)) {
            fixed.add("the key's letterCase");
        }
        fixed.addAll(changedCalendar());
        if (!fixed.isEmpty()) {
            throw ErrorCode.INCOMPATIBLE_DEFINITION.problem("Once a load exists, " + String.join(" and ", fixed)
                    + " cannot change. Declare another dimension, and import this one's versions into it.");
        }
        for (Column column : after.columns()) {
            ColumnType was = before.column(column.id()).orElse(column).type();
            if (!was.widensTo(column.type())) {
                throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                        "Column %s cannot go from %s to %s. A type can only widen: integer to decimal, date to timestamp, any to text, and text to json."
                                .formatted(column.name(), Spelling.of(was), Spelling.of(column.type())));
            }
            if (column.type() == ColumnType.JSON && column.formerTypes().contains(ColumnType.JSON)) {
                throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                        "Column " + column.name()
                                + " was json before it became text, and its values would come back as strings. Add a new json column instead.");
            }
        }
        for (Feed feed : before.feeds()) {
            if (after.feed(feed.id()).isEmpty() && hasActiveLoad.test(feed)) {
                throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                        "The feed " + feed.name()
                                + " has an active load, so it cannot be removed. Keep it in feeds and give it an until, or give its new name renamedFrom.");
            }
        }
    }

    /** Refuses what even a dimension with no load cannot follow. */
    void checkPossibleWithHorizon() {
        if (!changedCalendar().isEmpty()) {
            throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                    "Once a dimension has a horizon, " + String.join(" and ", changedCalendar())
                            + " cannot change. This one has no load yet, so drop it and declare it again.");
        }
    }

    private List<String> changedCalendar() {
        List<String> changed = new ArrayList<>();
        if (before.grain() != after.grain()) {
            changed.add("grain");
        }
        if (!before.timeZone().normalized().equals(after.timeZone().normalized())) {
            changed.add("timeZone");
        }
        return changed;
    }

    /**
     * What needs {@code allowLoss}.
     *
     * @param repointedKeys those that would show other values in a {@linkplain #versionedPositions versioned column}
     */
    List<String> losses(Effect effect, long repointedKeys) {
        List<String> losses = new ArrayList<>();
        List<String> dropped = droppedColumns().stream().map(Column::name).toList();
        if (!dropped.isEmpty()) {
            losses.add("destroy the values of " + String.join(", ", dropped) + " (for a rename, give renamedFrom)");
        }
        List<String> cutOff = cutOffColumns().stream().map(Column::name).toList();
        if (!cutOff.isEmpty()) {
            losses.add("destroy what " + String.join(", ", cutOff)
                    + " showed in old revisions, where an erasure in the former parent could no longer reach it");
        }
        if (effect.versions().removed() > 0) {
            losses.add("retire " + effect.versions().removed() + " surrogate keys");
        }
        if (repointedKeys > 0) {
            losses.add("give " + repointedKeys
                    + " surrogate keys other values, and with them the facts that hold those keys");
        }
        return losses;
    }

    /** Where the new definition has the columns that stay, and open versions under either definition. A new one loses nothing. */
    int[] versionedPositions() {
        return after.positionsOf(after.attributes().stream()
                .filter(column -> before.column(column.id())
                        .filter(was -> before.scdTypeOf(was).opensVersions()
                                || after.scdTypeOf(column).opensVersions())
                        .isPresent())
                .toList());
    }

    List<Column> droppedColumns() {
        return before.columns().stream()
                .filter(column -> after.column(column.id()).isEmpty())
                .toList();
    }

    /** The columns that stay, and no longer follow what they did. */
    List<Column> cutOffColumns() {
        return after.columns().stream()
                .filter(column -> before.column(column.id())
                        .flatMap(was -> before.sourceOf(was))
                        .filter(source -> !after.sourceOf(column).equals(Optional.of(source)))
                        .isPresent())
                .toList();
    }

    /** The columns and feeds that are renamed, or null if none is. */
    DefinitionJson.@Nullable NewNames renames() {
        var renames = new DefinitionJson.NewNames(
                newNames(before.columns(), after::column), newNames(before.feeds(), after::feed));
        return renames.columns().isEmpty() && renames.feeds().isEmpty() ? null : renames;
    }

    /**
     * The old name of each renamed column that no longer matches a field, by the new name. Files and sources go on
     * sending the old one.
     */
    Map<String, String> suggestedAliases() {
        Set<String> matched = FieldRules.columnsByField(after).keySet();
        Map<String, String> aliases = new LinkedHashMap<>();
        newNames(before.columns(), after::column).forEach((oldName, name) -> {
            if (!matched.contains(FieldNames.normalize(oldName))) {
                aliases.put(name, oldName);
            }
        });
        return aliases;
    }

    private static <T extends Renamable> Map<String, String> newNames(List<T> parts, IntFunction<Optional<T>> byId) {
        Map<String, String> names = new LinkedHashMap<>();
        for (T old : parts) {
            byId.apply(old.id())
                    .map(Renamable::name)
                    .filter(name -> !name.equals(old.name()))
                    .ifPresent(name -> names.put(old.name(), name));
        }
        return names;
    }

    /** Whether the same row may come to have another key. */
    boolean changesKey() {
        return changesKeyColumns() || changesInKey(Column::letterCase);
    }

    boolean changesNullability() {
        return changesInKey(Column::nullable);
    }

    private boolean changesKeyColumns() {
        return !shapeOf(before.keyColumns()).equals(shapeOf(after.keyColumns()));
    }

    private boolean changesInKey(Function<Column, ?> setting) {
        return !before.keyColumns().stream()
                .map(setting)
                .toList()
                .equals(after.keyColumns().stream().map(setting).toList());
    }

    /** Refuses a stored member whose key would no longer be the same. */
    Consumer<MemberKey> keyCheck() {
        var old = new KeyCodec(before);
        var wanted = new KeyCodec(after);
        return member -> {
            if (!member.equals(wanted.memberOf(old.decode(member)))) {
                throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                        "nullable cannot change, because of the stored member " + Excerpt.quoted(old.describe(member))
                                + ". Declare another dimension, and import this one's versions into it.");
            }
        };
    }

    /** Whether journalled values go, or change their type. */
    boolean changesValues() {
        return !shapeOf(after.columns()).containsAll(shapeOf(before.columns()));
    }

    /**
     * Whether any member's versions may change. A new column or feed alone changes none, since no load has said
     * anything of it, unless the column follows a parent.
     */
    boolean changesHistory() {
        return changesValues()
                || after.columns().stream()
                        .anyMatch(column -> !after.sourceOf(column)
                                .equals(before.column(column.id()).flatMap(was -> before.sourceOf(was))))
                || before.versioned() != after.versioned()
                || before.rules().onDelete() != after.rules().onDelete()
                || !Objects.equals(
                        before.rules().firstVersionFrom(), after.rules().firstVersionFrom())
                || before.feeds().stream()
                        .anyMatch(old -> after.feed(old.id())
                                .filter(feed ->
                                        feed.enriches() != old.enriches() || !Objects.equals(feed.until(), old.until()))
                                .isPresent())
                || before.attributes().stream()
                        .anyMatch(old -> after.column(old.id())
                                .filter(column -> after.scdTypeOf(column) == before.scdTypeOf(old)
                                        && column.backfill() == old.backfill()
                                        && column.letterCase() == old.letterCase()
                                        && precedence(after, column).equals(precedence(before, old)))
                                .isEmpty());
    }

    /** The ids of the feeds that may say the column, in order, of those that both definitions have. */
    private List<Integer> precedence(Definition definition, Column column) {
        Map<String, Integer> ids = new LinkedHashMap<>();
        definition.feeds().forEach(feed -> ids.put(feed.name(), feed.id()));
        Set<Integer> inBoth = before.feeds().stream().map(Feed::id).collect(Collectors.toCollection(HashSet::new));
        inBoth.retainAll(after.feeds().stream().map(Feed::id).collect(Collectors.toSet()));
        return (column.feeds().isEmpty() && column.from() == null ? ids.keySet() : column.feeds())
                .stream().map(ids::get).filter(inBoth::contains).toList();
    }

    private static List<Map.Entry<Integer, ColumnType>> shapeOf(List<Column> columns) {
        return columns.stream()
                .map(column -> Map.entry(column.id(), column.type()))
                .toList();
    }
}
