package dev.hindsight.random.scenario;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One row of a batch. Members are numbered in the order of their keys. A delete has no picks. */
public record Row(
        int member,
        @Nullable String at,
        @Nullable String validTo,
        boolean deleted,
        Map<Field, Integer> picks,
        @Nullable Sequence sequence,
        @Nullable Long surrogateKey,
        Flaw flaw) {

    public enum Flaw {
        NONE,
        UNREADABLE_TIME,
        BLANK_KEY,
        UNREADABLE_KEY,
        /** Marked as a change log's before-image. Only a definition with its own markers can tell. */
        BEFORE_IMAGE
    }

    public static Row of(int member, Map<Field, Integer> picks) {
        return new Row(member, null, null, false, picks, null, null, Flaw.NONE);
    }

    public static Row delete(int member) {
        return new Row(member, null, null, true, Map.of(), null, null, Flaw.NONE);
    }

    public boolean namesItsMember() {
        return flaw != Flaw.BLANK_KEY && flaw != Flaw.UNREADABLE_KEY;
    }

    /** Whether it says nothing, whoever its member is. */
    public boolean isSkipped() {
        return flaw == Flaw.BEFORE_IMAGE || Long.valueOf(-1).equals(surrogateKey);
    }

    public boolean isOfAnUnknownMember() {
        return flaw == Flaw.BLANK_KEY && surrogateKey != null && surrogateKey <= 0 && !isSkipped();
    }

    public Row during(@Nullable String start, @Nullable String end) {
        return new Row(member, start, end, deleted, picks, sequence, surrogateKey, flaw);
    }

    Row withPicks(Map<Field, Integer> others) {
        return new Row(member, at, validTo, deleted, others, sequence, surrogateKey, flaw);
    }

    public Row changingPicks(Consumer<Map<Field, Integer>> change) {
        Map<Field, Integer> changed = new EnumMap<>(Field.class);
        changed.putAll(picks);
        change.accept(changed);
        return withPicks(changed);
    }

    /** CSV cannot spell the empty text that is the last pick of a city, which a followed column may be too. */
    public Row fittedTo(Batch.Format format) {
        return format == Batch.Format.CSV
                ? changingPicks(own -> Stream.concat(Stream.of(Field.CITY), Field.FOLLOWED.stream())
                        .forEach(field -> own.replace(field, 3, 1)))
                : this;
    }

    public Row withSequence(Sequence position) {
        return new Row(member, at, validTo, deleted, picks, position, surrogateKey, flaw);
    }

    public Row withSurrogateKey(long key) {
        return new Row(member, at, validTo, deleted, picks, sequence, key, flaw);
    }

    public Row with(Flaw other) {
        return new Row(member, at, validTo, deleted, picks, sequence, surrogateKey, other);
    }
}
