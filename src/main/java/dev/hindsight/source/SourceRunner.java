package dev.hindsight.source;

import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.load.LoadRequest;
import dev.hindsight.load.Loader;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.report.LoadReport;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.source.declared.SourceDefinition;
import dev.hindsight.source.flag.FlagSetter;
import dev.hindsight.source.flag.PendingRows;
import dev.hindsight.source.read.AllRows;
import dev.hindsight.source.read.RowSelection;
import dev.hindsight.source.read.Run;
import dev.hindsight.source.watermark.RowsFromWatermark;
import dev.hindsight.source.watermark.WatermarkStore;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Makes a source's run: a load that reads its rows in the dimension's turn, and only after that the sync flags. */
@Service
record SourceRunner(
        Loader loader,
        SourceReader reader,
        FlagSetter flags,
        WatermarkStore watermarks,
        UrlValues urlValues,
        Tuning tuning) {

    /** @throws Problem if the source cannot be read or its rows are refused, which is then listed as a failed load */
    LoadReport run(Run run) {
        try (RowSelection selection = selectionFor(run)) {
            LoadReport report = loader.load(asLoad(run, selection));
            afterCommit(run, selection, report);
            return report;
        }
    }

    /** Makes a scheduled run, and says whether it made a load. A poll that finds nothing new makes none. */
    boolean runScheduled(Run run) {
        if (!run.isPoll()) {
            run(run);
            return true;
        }
        try (RowSelection selection = selectionFor(run)) {
            Optional<LoadReport> made =
                    loader.poll(asLoad(run, selection), batch -> reader.isNews(run, selection, batch));
            made.ifPresent(report -> afterCommit(run, selection, report));
            return made.isPresent();
        }
    }

    /** Tells what {@link #run} would do, and changes nothing here or in the source. */
    LoadReport preview(Run run) {
        try (RowSelection selection = selectionFor(run)) {
            return loader.preview(asLoad(run, selection));
        }
    }

    /** Returns once the run's load is listed. */
    @SuppressWarnings("FutureReturnValueIgnored") // Setting the flags notes its own failures.
    LoadReport start(Run run) {
        RowSelection selection = selectionFor(run);
        Loader.Started started = Closing.onFailure(selection::close, () -> loader.start(asLoad(run, selection)));
        started.ended()
                .thenAccept(committed -> committed.ifPresent(report -> afterCommit(run, selection, report)))
                .whenComplete((nothing, failure) -> selection.close());
        return started.report();
    }

    private RowSelection selectionFor(Run run) {
        SourceDefinition source = run.source().definition();
        if (source.syncFlag() != null) {
            return new PendingRows(source.syncFlag(), tuning);
        }
        return source.watermark() != null
                ? new RowsFromWatermark(source.watermark(), watermarks, tuning)
                : new AllRows();
    }

    private LoadRequest asLoad(Run run, RowSelection selection) {
        LoadSettings settings =
                LoadSettings.of(run.loadOptions(), run.dimension().definition(), urlValues);
        return new LoadRequest(
                run.dimension(),
                settings,
                reader.rowsOf(run, settings, selection),
                Load.Channel.SOURCE,
                run.caller(),
                Optional.of(run.idempotency()));
    }

    private void afterCommit(Run run, RowSelection selection, LoadReport report) {
        if (selection instanceof PendingRows pending) {
            pending.loaded().ifPresent(rows -> flags.setDone(run, rows, report));
        }
    }
}
