package dev.hindsight.load;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.load.report.LoadReport;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;

/** When a request that makes a load is answered, and with what status. */
public enum ResponseTiming {
    DRY_RUN,
    WHEN_COMMITTED,
    WHEN_RECEIVED;

    public static final String PREFER = "`respond-async` answers as soon as the load is received";

    private static final Pattern RESPOND_ASYNC = Pattern.compile("(?i)(^|,)\\s*respond-async\\s*($|[,;])");

    /** A dry run stores no report that could be followed, so it is never answered early. */
    public static ResponseTiming of(@Nullable Boolean dryRun, @Nullable String prefer) {
        if (Boolean.TRUE.equals(dryRun)) {
            return DRY_RUN;
        }
        return prefer != null && RESPOND_ASYNC.matcher(prefer).find() ? WHEN_RECEIVED : WHEN_COMMITTED;
    }

    public ResponseEntity<LoadReport> answer(LoadReport report, Dimension dimension, HttpServletRequest http) {
        URI location = URI.create(
                http.getContextPath() + ApiOutline.DIMENSIONS + "/" + dimension.name() + "/loads/" + report.id());
        return switch (this) {
            case DRY_RUN -> ResponseEntity.ok(report);
            case WHEN_COMMITTED -> ResponseEntity.created(location).body(report);
            case WHEN_RECEIVED ->
                ResponseEntity.accepted()
                        .location(location)
                        .header("Preference-Applied", "respond-async")
                        .body(report);
        };
    }
}
