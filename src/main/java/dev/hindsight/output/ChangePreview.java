package dev.hindsight.output;

import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.store.revision.RowBatch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Keeps the first of the members that a change would alter, as far as they fit in an answer. */
public final class ChangePreview implements Consumer<MemberChange> {

    private static final int MAX_MEMBERS = 100;
    /** Each member has a limit of its own, so that a hundred members with long histories all get some room. */
    private static final long MEMBER_BYTES = 160 * 1024;

    private static final long TOTAL_BYTES = MAX_MEMBERS * MEMBER_BYTES;

    private final VersionPresenter presenter;
    private final List<MemberPreview> members = new ArrayList<>();
    private long bytes;

    public ChangePreview(Definition definition, Instant now) {
        presenter = new VersionPresenter(definition, now);
    }

    @Override
    public void accept(MemberChange change) {
        if (change.kind() != MemberChange.Kind.UNCHANGED) {
            add(change);
        }
    }

    public void add(MemberChange change) {
        if (members.size() == MAX_MEMBERS || bytes >= TOTAL_BYTES) {
            return;
        }
        List<VersionRow> before = change.before();
        List<VersionRow> after = change.after();
        if (firstThatFit(before).size() < before.size() || firstThatFit(after).size() < after.size()) {
            before = firstThatFit(inTimeOrder(change.replaced(), change.removed()));
            after = firstThatFit(inTimeOrder(change.rewritten(), change.added()));
        }
        bytes += Stream.concat(before.stream(), after.stream())
                .mapToLong(RowBatch::weightOf)
                .sum();
        members.add(new MemberPreview(
                presenter.key(change.member()),
                change.kind(),
                before.stream().map(presenter::version).toList(),
                after.stream()
                        .map(row -> change.hasNewKey(row) ? presenter.withoutKey(row) : presenter.version(row))
                        .toList(),
                before.size() < change.before().size()
                        || after.size() < change.after().size()));
    }

    public List<MemberPreview> members() {
        return members;
    }

    /** The first rows that fit in half of a member's room. The very first always counts as fitting. */
    private static List<VersionRow> firstThatFit(List<VersionRow> rows) {
        int count = 0;
        for (long room = MEMBER_BYTES / 2; count < rows.size() && room > 0; count++) {
            room -= RowBatch.weightOf(rows.get(count));
        }
        return rows.subList(0, count);
    }

    private static List<VersionRow> inTimeOrder(List<VersionRow> some, List<VersionRow> others) {
        return Stream.concat(some.stream(), others.stream())
                .sorted(Comparator.comparing(row -> row.version().validFrom()))
                .toList();
    }
}
