package dev.hindsight.random.play;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.Turns;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.forget.Compaction;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.StoredMembers;
import dev.hindsight.store.change.MemberVersions;
import dev.hindsight.store.change.VersionReader;
import dev.hindsight.store.forget.OldRevisions;
import dev.hindsight.store.journal.Journal;
import dev.hindsight.testing.TestService;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A step of the horizon looks only at some members. This looks at all, in a transaction that is undone, and must find nothing more to forget. */
final class Leftovers {

    private Leftovers() {}

    static void expectNone(Remote remote) {
        TestService service = remote.service();
        service.bean(Turns.class).take(service.bean(Dimensions.class).require(remote.name()), turn -> {
            turn.undoAtEnd();
            List<MemberKey> all = new ArrayList<>();
            new StoredMembers(turn.tables()).forAll(all::add);
            List<MemberKey> members = all.stream().distinct().toList();
            if (!members.isEmpty()) {
                inJournals(turn, members, service.bean(Ledgers.class).of(turn.dimension()));
                inOldRevisions(turn, members);
            }
            return members;
        });
    }

    private static void inJournals(Turn turn, List<MemberKey> members, Ledger ledger) {
        Definition definition = turn.definition();
        MemberVersions versions = new VersionReader(turn.tables(), definition)
                .read(members, Long.MAX_VALUE)
                .orElseThrow();
        var compaction = new Compaction(definition, ledger.horizon(), ledger);
        new Journal(turn.tables(), definition)
                .readAll(members, Long.MAX_VALUE)
                .orElseThrow()
                .forEach((member, entries) -> {
                    List<Version> stored = versions.of(member).stream()
                            .map(VersionRow::version)
                            .toList();
                    compaction
                            .of(member, entries, stored)
                            .ifPresent(again -> assertThat(contentsOf(entries))
                                    .as("what the journal has of member %s: %s", member, entries)
                                    .isSubsetOf(contentsOf(again.entries())));
                });
    }

    /** The key, if there is any entry, and each value with its column's position. */
    private static Set<String> contentsOf(List<JournalEntry> entries) {
        Set<String> contents = new TreeSet<>(Set.of(entries.isEmpty() ? "nothing" : "the key"));
        entries.forEach(entry -> entry.statement()
                .patches()
                .forEach(patch -> IntStream.range(0, patch.size())
                        .filter(position -> patch.get(position) != null)
                        .forEach(position -> contents.add(position + ": " + patch.get(position)))));
        return contents;
    }

    private static void inOldRevisions(Turn turn, List<MemberKey> members) {
        DimensionTables tables = turn.tables();
        List<String> before = oldRows(tables);
        var old = new OldRevisions(tables);
        old.removeRows(
                members,
                tables.scale().cut(turn.dimension().horizon().orElseThrow()),
                turn.dimension().oldestRevision());
        old.emptyUnknownValues(
                members,
                turn.definition().attributes().stream()
                        .filter(column -> column.from() == null)
                        .toList());
        assertThat(before).as("the rows of old revisions").containsExactlyInAnyOrderElementsOf(oldRows(tables));
    }

    private static List<String> oldRows(DimensionTables tables) {
        return Stream.of(tables.past(), tables.replacedOverwrites(), tables.version())
                .flatMap(table ->
                        tables
                                .jdbc()
                                .queryForList("select stored::text from " + table + " stored", String.class)
                                .stream())
                .toList();
    }
}
