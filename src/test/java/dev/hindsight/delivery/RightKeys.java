package dev.hindsight.delivery;

import dev.hindsight.delivery.RandomKey.Member;
import dev.hindsight.delivery.RandomSales.Fact;
import dev.hindsight.testing.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The keys that facts should have, as the service's lookups give them.
 *
 * @param keys of every fact, after a run that checks them all
 * @param misses the facts that a lookup misses, apart from those in closed books
 * @param ambiguous the facts whose code several members have
 */
record RightKeys(Map<Fact, @Nullable Long> keys, Set<Fact> misses, Set<Fact> ambiguous) {

    static final Long UNKNOWN = -1L;

    /** Asks for a member at a fact's time. */
    record Question(Fact fact, Member member) {}

    /** Takes the keys that the facts have now. */
    static RightKeys of(RandomDimension dimension, Map<Fact, @Nullable Long> held) {
        List<Fact> open =
                held.keySet().stream().filter(fact -> !fact.isInClosedBooks()).toList();
        Map<Long, List<Member>> owners = new HashMap<>();
        List<Question> questions = new ArrayList<>();
        for (Fact fact : open) {
            Long key = held.get(fact);
            List<Member> candidates = switch (fact.role().link()) {
                case BUSINESS_KEY -> List.of(fact.member());
                case CODE -> dimension.key().members();
                case SURROGATE_KEY ->
                    key == null ? List.of() : owners.computeIfAbsent(key, issued -> resolve(dimension, issued));
            };
            candidates.forEach(member -> questions.add(new Question(fact, member)));
        }

        var right = new RightKeys(new LinkedHashMap<>(held), new HashSet<>(open), new LinkedHashSet<>());
        open.stream()
                .filter(fact -> fact.role().link() != RandomSales.Link.SURROGATE_KEY)
                .forEach(fact -> right.keys.put(fact, UNKNOWN));
        lookUp(dimension, questions, null).forEach((question, version) -> {
            Fact fact = question.fact();
            if (fits(fact, version)) {
                right.keys.put(fact, version.required("surrogateKey").longValue());
                if (!right.misses.remove(fact)) {
                    right.ambiguous.add(fact);
                }
            }
        });
        return right;
    }

    /** Lookups take no {@code by}, so a fact with a code asks for every member, and keeps the versions that show it. */
    private static boolean fits(Fact fact, JsonNode version) {
        return fact.role().link() != RandomSales.Link.CODE
                || (fact.code() != null
                        && fact.code().equals(version.at("/attributes/code").stringValue()));
    }

    private static List<Member> resolve(RandomDimension dimension, long key) {
        Reply reply = dimension.dimension().api().get("/versions/" + key);
        return reply.status() == 404 || reply.status() == 410
                ? List.of()
                : List.of(Member.of(reply.ok().required("key")));
    }

    /** Gives the version of each question that has one, at a revision or else now. */
    static Map<Question, JsonNode> lookUp(
            RandomDimension dimension, List<Question> questions, @Nullable Long revision) {
        List<Question> timed = questions.stream()
                .filter(question -> question.fact().time().asOf() != null)
                .toList();
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        for (Question question : timed) {
            Map<String, @Nullable Object> row = dimension.key().fields(question.member());
            row.put("_as_of", question.fact().time().asOf());
            rows.add(row);
        }
        List<JsonNode> answers = dimension
                .dimension()
                .api()
                .param("include", "code")
                .param("revision", revision)
                .post("/lookups", rows)
                .items();
        Map<Question, JsonNode> versions = new LinkedHashMap<>();
        for (int at = 0; at < timed.size(); at++) {
            if (answers.get(at).hasNonNull("surrogateKey")) {
                versions.put(timed.get(at), answers.get(at));
            }
        }
        return versions;
    }
}
