package dev.hindsight.output;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.MemberChange;
import dev.hindsight.model.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Keeps the first of the members that a change would alter. */
public final class ChangePreview implements Consumer<MemberChange> {

    private static final int SIZE = 100;

    private final VersionPresenter presenter;
    private final long lastIssuedKey;
    private final List<MemberPreview> members = new ArrayList<>();

    public ChangePreview(Turn turn, Definition definition) {
        presenter = new VersionPresenter(definition, turn.time());
        lastIssuedKey = turn.dimension().lastSurrogateKey();
    }

    @Override
    public void accept(MemberChange change) {
        if (change.kind() != MemberChange.Kind.UNCHANGED) {
            add(change);
        }
    }

    public void add(MemberChange change) {
        if (members.size() < SIZE) {
            members.add(new MemberPreview(
                    presenter.key(change.member()),
                    change.kind(),
                    presenter.preview(change.before(), Long.MAX_VALUE),
                    presenter.preview(change.after(), lastIssuedKey)));
        }
    }

    public List<MemberPreview> members() {
        return members;
    }
}
