package dev.hindsight.store.follow;

import dev.hindsight.history.fold.Version;
import dev.hindsight.history.follow.ParentVersion;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.history.merge.VersionSpan;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.model.value.Values;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.TemporaryFile;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.journal.ValueCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The versions that a preview gave some members, with the values that others follow. A dry run's followers read their parents
 * here, and so does a dimension that follows itself. They are kept on disk, and only each block's first key in memory.
 */
public final class ForeseenVersions implements Closing.Resource {

    /** One member's versions, each with one value for each of the {@link #columnIds}. */
    public record Member(boolean isReal, List<ParentVersion> versions) {}

    private static final int BLOCK_BYTES = 4096;

    private final List<Integer> columnIds;
    private final int[] positions;
    private final TemporaryFile file = new TemporaryFile();
    private final NavigableMap<MemberKey, TemporaryFile.Block> blocks = new TreeMap<>();
    private final ByteWriter lastBlock = new ByteWriter();
    private final ByteWriter payload = new ByteWriter();
    private MemberKey firstOfLastBlock = MemberKey.LOWEST;

    public ForeseenVersions(Definition definition, List<Column> followed) {
        columnIds = followed.stream().map(Column::id).toList();
        positions = definition.positionsOf(followed);
    }

    public List<Integer> columnIds() {
        return columnIds;
    }

    /** Members must come in key order. */
    public void add(MemberChange change) {
        if (lastBlock.size() >= BLOCK_BYTES) {
            blocks.put(firstOfLastBlock, file.append(lastBlock.drain()));
            firstOfLastBlock = change.member();
        }
        payload.int8(change.leavesItReal() ? 1 : 0);
        Values before = null;
        for (VersionRow row : change.after()) {
            Version version = row.version();
            payload.varint(row.surrogateKey().value())
                    .varint(version.validFrom().micros())
                    .varint(version.validTo().micros());
            for (int position : positions) {
                Object value = version.cells().get(position);
                // A text that is carried through many versions must take its room only once.
                boolean isCarried = before != null && Objects.equals(before.get(position), value);
                payload.int8(isCarried ? 1 : 0);
                if (!isCarried) {
                    ValueCodec.writeOne(value, payload);
                }
            }
            before = version.cells();
        }
        new MemberRecord(change.member(), payload.drain()).write(lastBlock);
    }

    /** Gives nothing for a member whose stored versions still hold. */
    public Optional<Member> of(MemberKey member) {
        byte[] block = member.compareTo(firstOfLastBlock) >= 0
                ? Arrays.copyOf(lastBlock.view().array(), lastBlock.size())
                : file.read(Objects.requireNonNull(blocks.floorEntry(member)).getValue());
        MemberCursor records = MemberCursor.ofBlocks(List.of(block).iterator());
        records.reaches(member);
        return Optional.ofNullable(records.next(member)).map(found -> decode(member, new ByteReader(found)));
    }

    @Override
    public void close() {
        file.close();
    }

    private Member decode(MemberKey member, ByteReader in) {
        boolean isReal = in.int8() == 1;
        List<ParentVersion> versions = new ArrayList<>();
        while (in.hasMore()) {
            var span = new VersionSpan(
                    member, new SurrogateKey(in.varint()), new Tick(in.varint()), new Tick(in.varint()));
            @Nullable Object[] values = new Object[positions.length];
            for (int place = 0; place < values.length; place++) {
                boolean isCarried = in.int8() == 1;
                values[place] =
                        isCarried ? versions.get(versions.size() - 1).values().get(place) : ValueCodec.readOne(in);
            }
            versions.add(new ParentVersion(span, new Values(values)));
        }
        return new Member(isReal, versions);
    }
}
