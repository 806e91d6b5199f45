package dev.hindsight.random.play;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Step;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Erases a member or its values on both sides. */
record Erasures(Model model, Remote remote, Revisions revisions, Followers followers) {

    void member(Step.Erase erase) {
        send(erase.member(), erase.withMerged(), "", members -> {
            members.forEach(revisions::noteErasureOf);
            model.erase(members);
        });
    }

    void column(Step.EraseColumn erase) {
        Definition definition = model.definition();
        if (definition.columns().isEmpty()) {
            return;
        }
        Column column =
                definition.columns().get(erase.place() % definition.columns().size());
        String parameter = "&columns=" + column.name();
        if (column.from() != null) {
            remote.send("POST", path(erase.member()) + parameter, "")
                    .refused(ErrorCode.INVALID_PARAMETER, "follows a parent");
            return;
        }
        Stream<Column> following = definition.references().stream()
                .filter(reference -> definition.columnsOf(reference).contains(column))
                .flatMap(reference -> definition.following(reference).stream());
        List<Field> fields =
                Stream.concat(Stream.of(column), following).map(Column::field).toList();
        send(erase.member(), erase.withMerged(), parameter, members -> {
            revisions.noteErasure();
            model.erase(members, fields);
        });
    }

    /** Hands over the members that the request erases by the rules, unless it is to be refused. */
    private void send(int member, @Nullable Boolean withMerged, String moreParameters, Consumer<List<Integer>> erase) {
        List<Integer> group = model.table().groups().groupOf(member);
        String path = path(member) + (withMerged == null ? "" : "&withMerged=" + withMerged) + moreParameters;
        if (withMerged == null && group.size() > 1) {
            remote.send("POST", path, "").refused(ErrorCode.MERGED_MEMBER, "withMerged");
        } else {
            erase.accept(Boolean.TRUE.equals(withMerged) ? group : List.of(member));
            followers.noteErasure();
            followers.areListedIn(followers
                    .unmovedBy(() -> remote.send("POST", path + "&dryRun=true", ""))
                    .ok());
            followers.areListedIn(remote.send("POST", path, "").ok());
        }
        revisions.expectNewIfChanged();
    }

    private String path(int member) {
        return new Requests(model.definition()).path(member) + "/erase?evenIfUnknown=true";
    }
}
