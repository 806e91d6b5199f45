package dev.hindsight.random.play;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Step;
import dev.hindsight.testing.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Erases a member or its values on both sides. */
record Erasures(Model model, Remote remote, Revisions revisions) {

    void member(Step.Erase erase) {
        for (int member : send(erase.member(), erase.withMerged(), "")) {
            revisions.noteErasureOf(member);
            model.erase(member);
        }
        revisions.expectNewIfChanged();
    }

    void column(Step.EraseColumn erase) {
        List<Column> columns = model.definition().columns();
        if (columns.isEmpty()) {
            return;
        }
        Column column = columns.get(erase.place() % columns.size());
        for (int member : send(erase.member(), erase.withMerged(), "&columns=" + column.name())) {
            revisions.noteErasure();
            model.erase(member, column.field());
        }
        revisions.expectNewIfChanged();
    }

    /** Returns the members that the request erases by the rules. */
    private List<Integer> send(int member, @Nullable Boolean withMerged, String moreParameters) {
        List<Integer> group = model.table().groups().groupOf(member);
        String path = new Requests(model.definition()).path(member) + "/erase?evenIfUnknown=true";
        Reply reply = remote.send(
                "POST", path + (withMerged == null ? "" : "&withMerged=" + withMerged) + moreParameters, "");
        if (withMerged == null && group.size() > 1) {
            reply.refused(ErrorCode.MERGED_MEMBER, "withMerged");
            return List.of();
        }
        reply.expect(200);
        return Boolean.TRUE.equals(withMerged) ? group : List.of(member);
    }
}
