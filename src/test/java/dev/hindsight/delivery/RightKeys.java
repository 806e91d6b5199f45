package dev.hindsight.delivery;

import dev.hindsight.delivery.RandomKey.Member;
import dev.hindsight.delivery.RandomSales.Fact;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The keys that facts should have, as the service's lookups give them.
 *
 * @param keys of every fact, after a run that checks them all
 * @param misses the facts that a lookup misses, apart from those in closed books or before the horizon
 * @param ambiguous the facts whose code members of several groups have
 */
record RightKeys(Map<Fact, @Nullable Long> keys, Set<Fact> misses, Set<Fact> ambiguous) {

    static final Long UNKNOWN = -1L;

    /** Asks for a member at a fact's time. */
    record Question(Fact fact, Member member) {}

    /** Takes the keys that the facts have now. */
    static RightKeys of(RandomDimension dimension, Map<Fact, @Nullable Long> held) {
        List<Fact> open = held.keySet().stream()
                .filter(fact -> !fact.isInClosedBooks() && !dimension.hasForgotten(fact.time()))
                .toList();
        Map<Long, List<Member>> owners = new HashMap<>();
        List<Question> questions = new ArrayList<>();
        for (Fact fact : open) {
            Long key = held.get(fact);
            List<Member> candidates = switch (fact.role().link()) {
                case BUSINESS_KEY -> List.of(fact.member());
                case CODE -> List.of();
                case SURROGATE_KEY ->
                    key == null ? List.of() : owners.computeIfAbsent(key, issued -> resolve(dimension, issued));
            };
            candidates.forEach(member -> questions.add(new Question(fact, member)));
        }

        var right = new RightKeys(new LinkedHashMap<>(held), new HashSet<>(open), new LinkedHashSet<>());
        open.stream()
                .filter(fact -> fact.role().link() != RandomSales.Link.SURROGATE_KEY)
                .forEach(fact -> right.keys.put(fact, UNKNOWN));
        lookUp(dimension, questions, null).forEach((question, version) -> right.take(question.fact(), version));
        right.lookUpByCode(
                dimension,
                open.stream()
                        .filter(fact -> fact.role().link() == RandomSales.Link.CODE
                                && fact.time().asOf() != null)
                        .toList());
        return right;
    }

    private void take(Fact fact, JsonNode answer) {
        if (answer.hasNonNull("surrogateKey")) {
            keys.put(fact, answer.required("surrogateKey").longValue());
            misses.remove(fact);
        }
    }

    /** One ambiguous fact fails a whole lookup, so the facts are halved until it stands alone. */
    private void lookUpByCode(RandomDimension dimension, List<Fact> facts) {
        if (facts.isEmpty()) {
            return;
        }
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        for (Fact fact : facts) {
            Map<String, @Nullable Object> row = new HashMap<>();
            row.put("code", fact.code());
            row.put("_as_of", fact.time().asOf());
            rows.add(row);
        }
        Reply reply = dimension.dimension().api().post("/lookups?by=code", rows);
        if (reply.status() == 200) {
            List<JsonNode> answers = reply.items();
            IntStream.range(0, facts.size()).forEach(at -> take(facts.get(at), answers.get(at)));
        } else if (facts.size() == 1) {
            reply.refused(ErrorCode.AMBIGUOUS_MATCH);
            ambiguous.addAll(facts);
        } else {
            lookUpByCode(dimension, facts.subList(0, facts.size() / 2));
            lookUpByCode(dimension, facts.subList(facts.size() / 2, facts.size()));
        }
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
                .filter(question -> question.fact().time().asOf() != null
                        && !dimension.hasForgotten(question.fact().time()))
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
