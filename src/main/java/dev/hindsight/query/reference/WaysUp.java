package dev.hindsight.query.reference;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.reference.ParentLookup;
import dev.hindsight.store.reference.Remembered;
import dev.hindsight.store.revision.RowBatch;
import dev.hindsight.store.revision.VersionCursor;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Follows a dimension's reference to itself at one time. Not for several threads at once. */
final class WaysUp {

    /** So many levels above a batch are read with one statement each. */
    private static final int LEVELS_TOGETHER = 32;

    /** After so many statements for one ancestor each, every further one also reads some of the other members. */
    private static final int LONE_READS = 100;

    private static final int READ_AHEAD = 2000;

    private final DimensionAtRevision reading;
    private final SqlFragment valid;
    private final int[] positions;
    private final int maxDepth;
    private final ParentLookup lookup;
    private final Remembered<OptionalInt> depths = new Remembered<>(LinkScan.REMEMBERED_BYTES);
    private int loneReads;
    private VersionCursor readAheadTo = VersionCursor.START;
    private long roomAhead = LinkScan.REMEMBERED_BYTES;

    WaysUp(DimensionAtRevision reading, Reference reference, Instant time, int maxDepth) {
        this.reading = reading;
        this.maxDepth = maxDepth;
        List<Column> columns = reading.definition().columnsOf(reference);
        valid = SqlFragment.validAt(time, reading.scale());
        positions = reading.definition().positionsOf(columns);
        lookup = reading.parentLookup(time, columns, LinkScan.REMEMBERED_BYTES);
    }

    /** Reads the near ancestors of some members. */
    void prepare(List<VersionRow> members) {
        Collection<ParentLookup.Found> level =
                members.stream().map(row -> lookup.learn(row, positions)).toList();
        for (int depth = 0; depth < Math.min(maxDepth, LEVELS_TOGETHER) && !level.isEmpty(); depth++) {
            level = lookup.findAll(level.stream()
                            .flatMap(found -> Stream.ofNullable(found.parentKey()))
                            .filter(key -> !lookup.knows(key))
                            .collect(Collectors.toSet()))
                    .values();
        }
    }

    /** A member and its ancestors, nearest first, up to a depth. */
    List<MemberKey> of(VersionRow member, long depth) {
        return walk(member, (int) Math.min(depth, maxDepth), any -> false);
    }

    /** How far above a member this ancestor is, if it is on its way up. All calls must name the same ancestor. */
    OptionalInt depthOf(MemberKey ancestor, VersionRow member) {
        depths.put(ancestor, OptionalInt.of(0));
        List<MemberKey> way = walk(member, maxDepth, key -> depths.get(key) != null);
        int top = way.size() - 1;
        OptionalInt above = depths.get(way.get(top));
        if (above == null && top == maxDepth) {
            return OptionalInt.empty();
        }
        OptionalInt depth = Objects.requireNonNullElse(above, OptionalInt.empty());
        // What is noted here keeps the members of a long chain from each walking all of it.
        for (int step = top - 1; step >= 0; step--) {
            depth = depth.isPresent() ? OptionalInt.of(depth.getAsInt() + 1) : depth;
            depths.put(way.get(step), depth);
        }
        return depth.orElse(0) <= maxDepth ? depth : OptionalInt.empty();
    }

    private List<MemberKey> walk(VersionRow member, int depth, Predicate<MemberKey> isEnd) {
        ParentLookup.Found last = lookup.learn(member, positions);
        Set<MemberKey> way = new LinkedHashSet<>(List.of(last.member()));
        long room = 2 * LinkScan.REMEMBERED_BYTES;
        while (way.size() <= depth && !isEnd.test(last.member())) {
            Optional<ParentLookup.Found> parent =
                    Optional.ofNullable(last.parentKey()).flatMap(this::find);
            if (parent.isEmpty() || !way.add(parent.get().member())) {
                break;
            }
            last = parent.get();
            room -= Remembered.weightOf(last.member());
            if (room < 0) {
                throw ErrorCode.LIMIT_EXCEEDED.problem("Member %s has more than %d ancestors. Give a lower maxDepth."
                        .formatted(
                                Excerpt.quoted(new KeyCodec(reading.definition()).describe(member.member())),
                                way.size() - 2));
            }
        }
        return List.copyOf(way);
    }

    /** A long chain would take a statement for each link, which is far slower than reading all members. */
    private Optional<ParentLookup.Found> find(MemberKey key) {
        if (!lookup.knows(key) && ++loneReads > LONE_READS && roomAhead > 0) {
            RowBatch batch = reading.versions().page(valid, readAheadTo, READ_AHEAD);
            for (VersionRow row : batch.rows()) {
                lookup.learn(row, positions);
                roomAhead -= Remembered.weightOf(row.member());
                readAheadTo = VersionCursor.after(row.member());
            }
            roomAhead = batch.hasMore() ? roomAhead : 0;
        }
        return lookup.find(key);
    }
}
