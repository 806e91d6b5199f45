package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.delivery.jdbc.SentRows;
import dev.hindsight.history.merge.GroupTimeline;
import dev.hindsight.history.merge.VersionSpan;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.merge.Groups;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Tells a target's database the groups of some members, which it knows by numbers of its own choosing. Only numbers go there: each
 * member's group, and its place, by which the members of a group are in the order in which a lookup tries them.
 */
final class GroupPlaces implements AutoCloseable {

    static final FactDialect.Field NUMBER = new FactDialect.Field("member_number", ColumnType.INTEGER);

    private static final int GROUPS_AT_A_TIME = 1000;

    private final KeysTable keys;
    private final ExternalSorter members;

    GroupPlaces(KeysTable keys) {
        this.keys = keys;
        members = new ExternalSorter(keys.rows().reading().tuning());
    }

    /** No key's bytes start with another key's, so these sort by group, with the survivor first and the others in key order. */
    void add(long number, MemberKey member, MemberKey survivor) {
        var place = new ByteWriter().bytes(survivor.bytes());
        if (!member.equals(survivor)) {
            place.bytes(member.bytes());
        }
        members.add(new MemberRecord(
                new MemberKey(place.drain()),
                new ByteWriter().sized(survivor.bytes()).varint(number).drain()));
    }

    boolean isEmpty() {
        return members.size() == 0;
    }

    /** Sends a table of {@code place, member_number, group_number}, and gives its name. */
    String sendPlaces() {
        try (var rows = new SentRows(
                keys.dialect().session(), "places", numbers("place", NUMBER.name(), "group_number"), "place")) {
            MemberCursor all = members.sorted();
            MemberKey last = null;
            long place = 0;
            long group = 0;
            for (MemberRecord next; (next = all.next()) != null; ) {
                var payload = new ByteReader(next.payload());
                var survivor = new MemberKey(payload.sized());
                group += survivor.equals(last) ? 0 : 1;
                last = survivor;
                rows.add(++place, payload.varint(), group);
            }
            return rows.finish();
        }
    }

    /**
     * Sends what a lookup finds in each group, as a table of {@code span_number, group_number, version_key, starts, ends}, and gives its
     * name. The spans are numbered from 1, by group and then by time.
     */
    String sendTimelines(Groups groups) {
        TimeScale scale = keys.scale();
        List<SentRows.Field> fields = new ArrayList<>(numbers("span_number", "group_number", "version_key"));
        Stream.of("starts", "ends").forEach(name -> fields.add(new SentRows.Field(name, scale.validityType())));
        try (var rows = new SentRows(keys.dialect().session(), "spans", fields, "span_number")) {
            MemberCursor survivors = members.sorted()
                    .map(each -> MemberRecord.of(new MemberKey(new ByteReader(each.payload()).sized())));
            long number = 0;
            long group = 0;
            while (survivors.peek() != null) {
                List<MemberKey> some = survivors.nextMembers(GROUPS_AT_A_TIME);
                Map<MemberKey, GroupTimeline> timelines = groups.timelinesOf(some);
                for (MemberKey survivor : some) {
                    group++;
                    for (VersionSpan span :
                            Objects.requireNonNull(timelines.get(survivor)).spans()) {
                        rows.add(
                                ++number,
                                group,
                                span.key().value(),
                                scale.show(span.from()),
                                span.to().isOpen() ? null : scale.show(span.to()));
                    }
                }
            }
            return rows.finish();
        }
    }

    private static List<SentRows.Field> numbers(String... names) {
        return Stream.of(names)
                .map(name -> new SentRows.Field(name, ColumnType.INTEGER))
                .toList();
    }

    @Override
    public void close() {
        members.close();
    }
}
