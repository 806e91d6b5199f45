package dev.hindsight.lookup;

import dev.hindsight.history.evidence.Statement;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Patch;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.facts.FactJoin;
import dev.hindsight.store.journal.StatementCodec;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The versions that a batch of facts found, kept aside so that no connection is held while the answer is written. */
final class Matches implements Closing.Resource {

    /** @param attributes a value, or null, for each included column */
    record Match(@Nullable Long surrogateKey, List<@Nullable Object> attributes) {}

    private final List<Column> included;
    private final int[] positions;
    private final int width;
    private final StatementCodec codec;
    private final Match miss;
    private final ExternalSorter found;
    private final ByteWriter out = new ByteWriter();

    Matches(Definition definition, LookupOptions options) {
        included = options.included(definition);
        positions = definition.positionsOf(included);
        width = definition.columns().size();
        codec = new StatementCodec(definition);
        miss = new Match(options.keyOfMiss(), Collections.nCopies(included.size(), null));
        found = ExternalSorter.forOrderedInput();
    }

    List<Column> included() {
        return included;
    }

    /** Takes the matches in the order of their facts. */
    void add(FactJoin.Match match) {
        byte[] attributes = included.isEmpty() ? null : attributes(match);
        out.varint(match.fact()).varint(match.key().value());
        found.add(new MemberRecord(MemberKey.LOWEST, (attributes == null ? out : out.sized(attributes)).drain()));
    }

    /** Gives one match for each fact, in order, for as long as it is asked. */
    Supplier<Match> inOrder() {
        MemberCursor cursor = found.sorted();
        return new Supplier<>() {
            private long number = -1;
            private long nextFound = -1;
            private Match match = miss;

            @Override
            public Match get() {
                if (nextFound < ++number) {
                    byte[] payload = cursor.next(MemberKey.LOWEST);
                    ByteReader in = payload == null ? null : new ByteReader(payload);
                    nextFound = in == null ? Long.MAX_VALUE : in.varint();
                    match = in == null ? miss : read(in);
                }
                return nextFound == number ? match : miss;
            }
        };
    }

    private byte[] attributes(FactJoin.Match match) {
        var values = new Patch(width);
        for (int index = 0; index < positions.length; index++) {
            values.say(positions[index], match.included().get(index));
        }
        return codec.encode(new Statement.Listed(null, values), out);
    }

    private Match read(ByteReader in) {
        long key = in.varint();
        Patch values = in.hasMore() ? (Patch) ((Statement.Listed) codec.decode(in.sized())).change() : null;
        return new Match(
                key,
                values == null
                        ? List.of()
                        : Arrays.stream(positions).mapToObj(values::get).toList());
    }

    @Override
    public void close() {
        found.close();
    }
}
