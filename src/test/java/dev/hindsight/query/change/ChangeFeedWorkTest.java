package dev.hindsight.query.change;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.hindsight.query.list.ListOptions;
import dev.hindsight.store.Sharding;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletWebRequest;

/** An export is read in slices, and none of them may read again what the others have. */
@Slow
class ChangeFeedWorkTest {

    private final TestService service = TestService.shared();

    @Test
    void fourTimesTheChangesAreAboutFourTimesTheRowsRead() {
        assumeFalse(service.bean(Sharding.class).isSharded(), "A coordinator does not count its workers' reads");

        long few = rowsReadToExport(10_000);
        long many = rowsReadToExport(40_000);

        assertThat(few).isGreaterThan(10_000);
        // Reading on to the end for each slice would give about 16. The last slices read less, which favours the few.
        assertThat(many).isLessThan(8 * few);
    }

    private long rowsReadToExport(int changedMembers) {
        TestDimension cities = TestDimension.cities();
        cities.load("2024-01-01", "id,city", allIn("Oslo", changedMembers));
        cities.load("2024-02-01", "id,city", allIn("Rome", changedMembers));
        var request = new MockHttpServletRequest();
        request.addHeader("Accept", "text/csv");
        var response = new MockHttpServletResponse();
        cities.execute("analyze $store_version; analyze $store_past");

        // On this thread and in one transaction, since only a transaction's own statistics are up to date at once.
        RequestContextHolder.setRequestAttributes(new ServletWebRequest(request, response));
        try {
            long read = Objects.requireNonNull(service.bean(TransactionTemplate.class)
                    .execute(status -> {
                        long before = rowsRead(cities);
                        service.bean(ChangeController.class)
                                .listChanges(
                                        cities.name(), 2, new ListOptions(null, null, null, null, null, null, null));
                        return rowsRead(cities) - before;
                    }));
            assertThat(new String(response.getContentAsByteArray(), UTF_8)).hasLineCount(1 + 2 * changedMembers);
            return read;
        } finally {
            RequestContextHolder.resetRequestAttributes();
        }
    }

    private static long rowsRead(TestDimension dimension) {
        return Long.parseLong(dimension.query("""
                select sum(pg_stat_get_xact_tuples_returned(oid)) from pg_class
                where starts_with(relnamespace::regnamespace || '.' || relname, '$store_')
                """).get(0));
    }

    private static String allIn(String city, int members) {
        return IntStream.range(0, members).mapToObj(id -> id + "," + city).collect(Collectors.joining("\n"));
    }
}
