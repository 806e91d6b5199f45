package dev.hindsight.load;

import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.loads.Idempotency;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.upload.OwnFiles;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.load.options.LoadDefaults;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import java.util.Optional;

/** The parameters of a request that uploads a batch. They are checked before its body is read. */
public final class UploadParameters {

    private final Definition definition;
    private final LoadOptions options;
    private final ReadOptions readOptions;
    private final UrlValues urlValues;
    private final LoadSettings settings;

    public UploadParameters(Definition definition, LoadOptions options, ReadOptions readOptions, UrlValues urlValues) {
        this.definition = definition;
        this.options = options;
        this.readOptions = readOptions;
        this.urlValues = urlValues;
        if (options.mode() == LoadMode.MERGE && options.feed() != null) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "feed is not for mode=merge, since a merge belongs to no feed. Leave it out.");
        }
        settings = LoadSettings.of(options, definition, urlValues);
    }

    /** The settings for a file of the feed's source. */
    LoadSettings settings() {
        return settings;
    }

    public ReadOptions readDefaults() {
        return LoadDefaults.of(definition, settings.feed()).read();
    }

    /** A file that Hindsight wrote itself is loaded without the defaults that describe the source's files. */
    public LoadRequest request(Dimension dimension, Upload upload, String loadedBy, Optional<Idempotency> idempotency) {
        Upload rows = OwnFiles.forLoad(
                upload,
                settings.definitionOfRows(definition, dimension.lastColumnId()),
                settings.mode(),
                readOptions,
                readDefaults());
        return new LoadRequest(
                dimension,
                settings.mode() == LoadMode.IMPORT && rows.isExport()
                        ? LoadSettings.of(options, LoadSettings.Author.OWN_EXPORT, definition, urlValues)
                        : settings,
                rows,
                Load.Channel.UPLOAD,
                loadedBy,
                idempotency);
    }
}
