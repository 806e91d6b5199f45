package dev.hindsight.query.audit;

import dev.hindsight.history.follow.FirstVersions;
import dev.hindsight.history.follow.ParentTimeline;
import dev.hindsight.history.follow.ParentVersion;
import dev.hindsight.history.merge.GroupTimeline;
import dev.hindsight.history.merge.MergeRow;
import dev.hindsight.history.merge.VersionSpan;
import dev.hindsight.history.origin.Author;
import dev.hindsight.history.origin.FeedChange;
import dev.hindsight.history.origin.VersionOrigins;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.store.follow.ParentVersions;
import dev.hindsight.store.merge.MergeRows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.springframework.util.ConcurrentLruCache;

/** What a lookup of one parent's key finds over time, and the load behind each change of that. */
final class StoredParent {

    private static final int MEMBERS_AT_A_TIME = 200;

    private final DimensionAtRevision reading;
    private final MemberKey member;
    private final List<Column> following;
    private final TimeScale childScale;
    private final GroupTimeline spans = new GroupTimeline();
    private final ParentTimeline atOwnGrain;
    private final ParentTimeline atChildsGrain;
    private final ConcurrentLruCache<MemberKey, VersionOrigins> origins;

    StoredParent(
            DimensionAtRevision reading,
            List<Object> key,
            List<Column> following,
            TimeScale childScale,
            OriginReader reader) {
        this.reading = reading;
        this.following = following;
        this.childScale = childScale;
        member = Objects.requireNonNull(new KeyCodec(reading.definition()).memberOf(Collections.unmodifiableList(key)));
        List<ParentVersion> found = read(reading, member, following);
        found.forEach(version -> spans.add(version.span()));
        atOwnGrain = ParentTimeline.of(found, reading.scale(), reading.scale());
        atChildsGrain = ParentTimeline.of(found, reading.scale(), childScale);
        origins = new ConcurrentLruCache<>(1, shown -> reader.of(reading, shown));
    }

    ParentTimeline timeline() {
        return atChildsGrain;
    }

    /** The load by which the parent gives a child's column another value at one of the child's ticks. */
    Author authorOf(Column column, Tick tick) {
        Tick at = lastChangeIn(tick, following.indexOf(column));
        Optional<MemberKey> before = spans.at(at.justBefore()).map(VersionSpan::member);
        MemberKey shown = spans.at(at).map(VersionSpan::member).or(() -> before).orElseThrow();
        return shown.equals(member) || shown.equals(before.orElse(shown))
                ? origins.get(shown).authorOfValue(column.sourceId(), at)
                : mergeWith(shown);
    }

    private Tick lastChangeIn(Tick tick, int place) {
        TimeScale scale = reading.scale();
        return atOwnGrain.changesBetween(scale.cut(childScale.startOf(tick)).justBefore(), Tick.OPEN).stream()
                .takeWhile(at -> !tick.isBefore(childScale.cut(scale.startOf(at))))
                .filter(at ->
                        !Objects.equals(atOwnGrain.valueAt(at, place), atOwnGrain.valueAt(at.justBefore(), place)))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    /** The parent's own merge or, if it is the survivor, that of the other member. */
    private Author mergeWith(MemberKey other) {
        MemberKey merged = reading.groups().survivorOf(member).equals(member) ? other : member;
        MergeRow row = new MergeRows(reading.tables())
                .lastOf(List.of(merged), reading.revision())
                .get(merged);
        return new Author(
                reading.dimension().name(),
                null,
                FeedChange.Kind.MERGED,
                Objects.requireNonNull(row).arrival());
    }

    private static List<ParentVersion> read(DimensionAtRevision reading, MemberKey member, List<Column> following) {
        List<MemberKey> members = new ArrayList<>(List.of(member));
        if (reading.dimension().hasHadMerges()) {
            reading.groups()
                    .membersOf(List.of(reading.groups().survivorOf(member)))
                    .values()
                    .forEach(members::addAll);
        }
        var stored = new ParentVersions(reading.tables(), reading.revision(), Optional.empty(), following);
        var first = new FirstVersions();
        for (int from = 0; from < members.size(); from += MEMBERS_AT_A_TIME) {
            List<MemberKey> some = members.subList(from, Math.min(members.size(), from + MEMBERS_AT_A_TIME));
            stored.read(some.stream().distinct().toList(), Long.MAX_VALUE)
                    .orElseThrow()
                    .values()
                    .forEach(first::add);
        }
        return first.inTimeOrder();
    }
}
