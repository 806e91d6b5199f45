package dev.hindsight.load;

import dev.hindsight.input.RowSource;
import dev.hindsight.input.RowSpec;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.LoadMode;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import tools.jackson.databind.json.JsonMapper;

/** How a batch is to be taken. */
@ParameterObject
public record LoadOptions(
        @Parameter(description = "`incremental` by default", example = "full") @Nullable
        LoadMode mode,

        @Parameter(
                description = "The load's date or time. By default, the moment it gets its turn.",
                example = "2024-03-01")
        @Nullable
        String effectiveAt,

        @Parameter(description = "For rows of one member and time that differ. Refused by default.") @Nullable
        Duplicates duplicates,

        @Parameter(description = "For fields that match no column. Refused by default.")
        RowSpec.@Nullable UnknownFields unknown,

        @Parameter(description = "For columns that a full batch lacks. Refused by default.") @Nullable
        Missing missing,

        @Parameter(description = "Accept a batch that lacks many of the living members") @Nullable
        Boolean allowMassDelete,

        @Parameter(description = "Accept times more than 24 hours ahead") @Nullable
        Boolean allowFuture,

        @Parameter(description = "Report what the load would do, and store nothing") @Nullable
        Boolean dryRun,

        @Parameter(description = "Free text, such as a job's run id") @Nullable
        String label) {

    private static final int MAX_LABEL = 1000;

    public enum Duplicates {
        REFUSE,
        LAST,
        FIRST
    }

    public enum Missing {
        REFUSE,
        NULL,
        KEEP
    }

    public LoadMode modeOrDefault() {
        return Objects.requireNonNullElse(mode, LoadMode.INCREMENTAL);
    }

    Duplicates duplicatesFor(RowSource source) {
        return Objects.requireNonNullElse(duplicates, source.ordered() ? Duplicates.LAST : Duplicates.REFUSE);
    }

    public RowSpec.UnknownFields unknownOrDefault() {
        return Objects.requireNonNullElse(unknown, RowSpec.UnknownFields.REFUSE);
    }

    public Missing missingOrDefault() {
        return Objects.requireNonNullElse(missing, Missing.REFUSE);
    }

    boolean allowsMassDelete() {
        return Boolean.TRUE.equals(allowMassDelete);
    }

    public boolean allowsFuture() {
        return Boolean.TRUE.equals(allowFuture);
    }

    boolean isDryRun() {
        return Boolean.TRUE.equals(dryRun);
    }

    void checkLabel() {
        if (label != null && (label.length() > MAX_LABEL || label.indexOf(0) >= 0)) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "label may have up to " + MAX_LABEL + " characters, and no NUL character.");
        }
    }

    /** The same for two requests that ask for the same, whether or not they spell the defaults out. */
    String canonical(RowSource source) {
        return JsonMapper.shared()
                .writeValueAsString(Arrays.asList(
                        modeOrDefault(),
                        effectiveAt,
                        duplicatesFor(source),
                        unknownOrDefault(),
                        missingOrDefault(),
                        allowsMassDelete(),
                        allowsFuture(),
                        label));
    }
}
