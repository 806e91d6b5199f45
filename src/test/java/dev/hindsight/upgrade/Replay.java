package dev.hindsight.upgrade;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Sends recorded requests again, and lists where today's answers differ. A field that has been added is no difference. */
final class Replay {

    private final Set<String> ignoredFields;
    private final List<String> differences = new ArrayList<>();

    private Replay(Set<String> ignoredFields) {
        this.ignoredFields = ignoredFields;
    }

    static List<String> differences(Api service, List<Exchange> recorded, String... ignoredFields) {
        var replay = new Replay(Set.of(ignoredFields));
        for (Exchange exchange : recorded) {
            Reply reply = exchange.sendTo(service);
            String request = exchange.method() + " " + exchange.path();
            if (reply.status() != exchange.status()) {
                replay.note(request, exchange.status(), reply.status() + " " + reply.text());
            } else if (reply.status() < 400) {
                replay.compare(request + " ", exchange.answer(), reply.json());
            }
        }
        return replay.differences;
    }

    private void compare(String place, JsonNode before, JsonNode now) {
        if (before.isObject() && now.isObject()) {
            before.properties().stream()
                    .filter(field -> !ignoredFields.contains(field.getKey()))
                    .forEach(
                            field -> compare(place + "/" + field.getKey(), field.getValue(), now.path(field.getKey())));
        } else if (before.isArray() && now.isArray() && before.size() == now.size()) {
            for (int index = 0; index < before.size(); index++) {
                compare(place + "/" + index, before.get(index), now.get(index));
            }
        } else if (!before.equals(now)) {
            note(place, before, now);
        }
    }

    private void note(String place, Object before, Object now) {
        differences.add(place + " was " + before + ", and is " + now);
    }
}
