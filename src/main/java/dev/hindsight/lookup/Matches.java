package dev.hindsight.lookup;

import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.facts.FactJoin;
import dev.hindsight.store.journal.ValueCodec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The versions that a batch of facts found, kept aside so that no connection is held while the answer is written. */
final class Matches implements Closing.Resource {

    /** @param attributes a value, or null, for each included column */
    record Match(@Nullable Long surrogateKey, List<@Nullable Object> attributes) {}

    private final List<Cell> included;
    private final Match miss;
    private final ExternalSorter found;
    private final ByteWriter out = new ByteWriter();

    Matches(Definition definition, LookupOptions options) {
        included = options.included(definition);

        miss = new Match(options.keyOfMiss(), Collections.nCopies(included.size(), null));
        found = ExternalSorter.forOrderedInput();
    }

    List<Cell> included() {
        return included;
    }

    /** Takes the matches in the order of their facts. */
    void add(FactJoin.Match match) {
        out.varint(match.fact()).varint(match.key().value());
        match.included().forEach(value -> ValueCodec.writeOne(value, out));
        found.add(new MemberRecord(MemberKey.LOWEST, out.drain()));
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

    private static Match read(ByteReader in) {
        long key = in.varint();
        List<@Nullable Object> values = new ArrayList<>();
        while (in.hasMore()) {
            values.add(ValueCodec.readOne(in));
        }
        return new Match(key, values);
    }

    @Override
    public void close() {
        found.close();
    }
}
