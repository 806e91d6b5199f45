package dev.hindsight.random.model;

import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Reference;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Star;
import dev.hindsight.random.scenario.Values;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The parents of one dimension's members.
 *
 * @param tables the table of each dimension that it can refer to, by its place in the star
 */
record Parents(Definition child, Star star, IntFunction<Table> tables) {

    /** Every tick of the child in which a lookup of some parent may start to give something else. */
    Stream<Instant> changes() {
        return child.references().stream()
                .flatMap(reference -> tables.apply(reference.dimension()).versions().stream())
                .flatMap(version -> Stream.of(version.start(), version.end()))
                .filter(time -> !time.equals(Calendar.FOREVER))
                .map(child.calendar()::cut);
    }

    /**
     * The followed values that are not null, in a tick in which a member lives. Of a parent's changes within it, the last counts.
     *
     * @param own the member's versions without followed values, which tell what its references show
     */
    Values followedAt(Instant tick, List<Version> own) {
        Values shown = own.stream()
                .filter(version -> version.isValidAt(tick))
                .findAny()
                .orElseThrow()
                .attributes();
        Values followed = Values.NONE;
        for (Reference reference : child.references()) {
            Optional<Version> parent = find(reference, shown, child.calendar().lastOf(tick));
            for (Column column : child.following(reference)) {
                String value = parent.map(version -> valueOf(column, version)).orElse(Values.NULL);
                followed = value.equals(Values.NULL)
                        ? followed
                        : followed.with(column.field(), column.inLetterCase(value));
            }
        }
        return followed;
    }

    /** What a lookup gives for the reference's values among these. */
    Optional<Version> find(Reference reference, Values values, Instant time) {
        return named(reference, values)
                .flatMap(member -> tables.apply(reference.dimension()).groups().find(member, time));
    }

    /** The member whose key the reference's values are. */
    Optional<Integer> named(Reference reference, Values values) {
        Definition.KeyShape shape = shapeOf(reference);
        String given = values.get(reference.region());
        String region = shape == Definition.KeyShape.WITH_LOWER_CASE_PART ? given.toLowerCase(Locale.ROOT) : given;
        return IntStream.range(0, Scenario.MEMBERS)
                .filter(member -> values.get(reference.id()).equals(String.valueOf(shape.idOf(member))))
                .filter(member -> !shape.hasRegion() || region.equals(shape.regionOf(member)))
                .boxed()
                .findAny();
    }

    /** What a parent's version shows to a column that follows it. An inferred one shows only its key. */
    String valueOf(Column followed, Version parent) {
        Column.From from = Objects.requireNonNull(followed.from());
        return from.source() == Field.ID
                ? String.valueOf(shapeOf(from.reference()).idOf(parent.member()))
                : parent.attributes().get(from.source());
    }

    private Definition.KeyShape shapeOf(Reference reference) {
        return star.get(reference.dimension()).layout().key();
    }
}
