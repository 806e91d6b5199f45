package dev.hindsight.events;

import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Load;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.load.LoadRequest;
import dev.hindsight.load.Loader;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.report.LoadReport;
import dev.hindsight.load.report.LoadReports;
import dev.hindsight.model.Column;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.springframework.stereotype.Component;

/** Loads a batch into one feed, under an idempotency key that is made from the batch, since its sender gives none. */
@Component
class FollowerLoads {

    private final Loader loader;
    private final LoadReports reports;
    private final UrlValues urlValues;

    FollowerLoads(Loader loader, LoadReports reports, UrlValues urlValues) {
        this.loader = loader;
        this.reports = reports;
        this.urlValues = urlValues;
    }

    /** A batch that the feed has already gets its first report. It loads anew if that load no longer counts. */
    LoadReport loadOnce(Follower follower, Upload batch, String loadedBy) {
        Dimension dimension = follower.dimension();
        LoadSettings settings = LoadSettings.of(
                LoadOptions.in(Map.of("feed", follower.feed().name())), dimension.definition(), urlValues);
        Upload events = batch.withOptions(batch.options(), follower.defaults());
        String key = keyOf(follower, settings, events);
        for (int attempt = 1; ; attempt++) {
            LoadReport report = loader.load(new LoadRequest(
                    dimension,
                    settings,
                    events,
                    follower.defaults().table(),
                    Load.Origin.CHANGE_EVENTS,
                    loadedBy,
                    Optional.of(settings.idempotency(key + " " + attempt, events))));
            if (!wasTakenBack(dimension, report)) {
                return report;
            }
        }
    }

    /** The columns count too, so that a batch can be sent again to fill a new one. */
    private static String keyOf(Follower follower, LoadSettings settings, Upload events) {
        List<Integer> columns = follower.dimension().definition().attributesOf(follower.feed()).stream()
                .map(Column::id)
                .toList();
        return "change-events "
                + DigestUtils.sha256Hex(settings.idempotency("", events).request() + columns);
    }

    private boolean wasTakenBack(Dimension dimension, LoadReport report) {
        boolean repeat = Objects.requireNonNull(report.revision()) <= dimension.revision();
        if (!repeat) {
            return false;
        }
        Load load = reports.require(dimension, Objects.requireNonNull(report.id()));
        LoadReport.Status now = reports.of(dimension, load).status();
        return now == LoadReport.Status.REVERTED || now == LoadReport.Status.SUPERSEDED;
    }
}
