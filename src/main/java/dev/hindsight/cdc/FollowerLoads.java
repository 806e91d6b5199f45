package dev.hindsight.cdc;

import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.loads.Idempotency;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.load.LoadRequest;
import dev.hindsight.load.Loader;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.report.LoadReport;
import dev.hindsight.load.report.LoadReports;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Loads a batch into one feed, under an idempotency key that is made from its events, since its sender gives none. */
@Component
record FollowerLoads(Loader loader, LoadReports reports, UrlValues urlValues) {

    /** Events that the feed has already get their first report. They load anew if that load no longer counts. */
    LoadReport loadOnce(Follower follower, Upload batch, String hashOfShare, String loadedBy) {
        Dimension dimension = follower.dimension();
        LoadSettings settings = LoadSettings.of(
                LoadOptions.in(Map.of("feed", follower.feed().name())), dimension.definition(), urlValues);
        Upload events = batch.withOptions(batch.options(), follower.defaults());
        for (int attempt = 1; ; attempt++) {
            LoadReport report = loader.load(new LoadRequest(
                    dimension,
                    settings,
                    events,
                    Load.Channel.CHANGE_EVENTS,
                    loadedBy,
                    Optional.of(new Idempotency("change-events " + hashOfShare + " " + attempt, "{}"))));
            if (!wasTakenBack(dimension, report)) {
                return report;
            }
        }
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
