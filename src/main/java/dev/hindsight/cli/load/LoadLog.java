package dev.hindsight.cli.load;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.Service;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The reports of the loads that a dimension had when a command began. Older pages are fetched as they are needed. */
final class LoadLog {

    private static final int PAGE_SIZE = 100;

    private final Service service;
    private final Address pages;
    private final List<JsonNode> newestFirst = new ArrayList<>();
    private JsonNode lastPage;

    LoadLog(Service service, Address loads) {
        this.service = service;
        this.pages = loads.with("limit", PAGE_SIZE);
        this.lastPage = service.get(pages);
        newestFirst.addAll(lastPage.path("items").values());
    }

    boolean has(long id) {
        return !newestFirst.isEmpty() && id <= idOf(newestFirst.get(0));
    }

    List<JsonNode> after(long id) {
        while (lastPage.hasNonNull("next") && idOf(newestFirst.get(newestFirst.size() - 1)) > id) {
            lastPage = service.get(pages.with("cursor", lastPage.get("next").asString()));
            newestFirst.addAll(lastPage.path("items").values());
        }
        return newestFirst.stream().takeWhile(report -> idOf(report) > id).toList();
    }

    static long idOf(JsonNode report) {
        return report.path("id").asLong();
    }
}
