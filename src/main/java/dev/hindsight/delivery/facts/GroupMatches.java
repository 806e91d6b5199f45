package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.delivery.facts.sql.ScratchTable;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.merge.Groups;
import dev.hindsight.store.version.KeyOwners;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Chooses among the members that show the values of a row of {@link Mends}, if they are all in one group. */
record GroupMatches(KeysTable keys, KeyedFacts facts, Groups groups, ScratchTable mends) {

    /**
     * Gives each such row the key of the survivor, or else of the first in key order.
     *
     * @param matches a query of the member's fields, {@code fact_time} and a version's key as {@code member_number}
     * @return a {@code from} and a {@code where} clause for the fields and times that members of several groups match
     */
    String choose(String matches) {
        FactDialect dialect = keys.dialect();
        ScratchTable matched = ScratchTable.create(dialect, "hindsight_matched", matches, List.of(GroupPlaces.NUMBER));
        var owners = new KeyOwners(keys.rows().reading().tables());
        try (var places = new GroupPlaces(keys)) {
            matched.forPages(
                    GroupPlaces.NUMBER, GroupPlaces.NUMBER.name(), row -> new SurrogateKey(row.getLong(1)), page -> {
                        Map<SurrogateKey, MemberKey> members = owners.of(page.values());
                        Map<MemberKey, MemberKey> survivors = groups.survivorsOf(Set.copyOf(members.values()));
                        members.forEach((key, member) ->
                                places.add(key.value(), member, survivors.getOrDefault(member, member)));
                    });
            return places.isEmpty() ? "from " + matched.name() : choose(matched, places.sendPlaces());
        }
    }

    private String choose(ScratchTable matched, String places) {
        List<FactDialect.Field> fields = new ArrayList<>(facts.memberFields());
        fields.add(new FactDialect.Field("fact_time", ColumnType.TIMESTAMP));
        ScratchTable chosen = ScratchTable.createInOnePass(
                keys.dialect(),
                "hindsight_chosen",
                """
                select %1$s, min(place) as first_place, count(distinct group_number) as group_count
                from %2$s places join %3$s using (member_number) group by %1$s
                """.formatted(FactDialect.Field.names(fields), places, matched.name()),
                fields);
        for (String join : chosen.joinsTo(mends, fields)) {
            mends.update(
                    "found_key",
                    "member_number",
                    List.of(chosen.name(), places + " places"),
                    join + " and place = first_place");
        }
        return "from " + chosen.name() + " where group_count > 1";
    }
}
