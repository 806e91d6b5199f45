package dev.hindsight.cli.load;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.Service;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The reports of the loads that a dimension had when a command began. Older pages are fetched as they are needed. */
final class LoadLog {

    private final List<JsonNode> newestFirst = new ArrayList<>();
    private final Iterator<JsonNode> older;

    LoadLog(Service service, Address loads) {
        older = service.items(loads).iterator();
        if (older.hasNext()) {
            newestFirst.add(older.next());
        }
    }

    boolean has(long id) {
        return !newestFirst.isEmpty() && id <= idOf(newestFirst.get(0));
    }

    List<JsonNode> after(long id) {
        while (older.hasNext() && idOf(newestFirst.get(newestFirst.size() - 1)) > id) {
            newestFirst.add(older.next());
        }
        return newestFirst.stream().takeWhile(report -> idOf(report) > id).toList();
    }

    static long idOf(JsonNode report) {
        return report.path("id").asLong();
    }
}
