package dev.hindsight.definition;

import static com.fasterxml.jackson.annotation.JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY;
import static com.fasterxml.jackson.annotation.JsonFormat.Feature.WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED;
import static io.swagger.v3.oas.annotations.media.Schema.RequiredMode.REQUIRED;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.definition.FeedOverrides;
import dev.hindsight.model.definition.Guards;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Schema(
        name = "Feed",
        description =
                "One of the systems that load a dimension. A setting that it shares with the definition overrides that one.")
@JsonInclude(JsonInclude.Include.NON_NULL)
record FeedJson(
        @Schema(requiredMode = REQUIRED) @JsonSetter(nulls = Nulls.FAIL)
        String name,

        @Schema(description = "It only adds values to members that live in another feed")
        boolean enriches,

        @Schema(description = "The day from whose start it no longer counts") @Nullable
        LocalDate until,

        @Nullable String effectiveColumn,

        @Schema(implementation = Object.class, description = "A field's name, or a list of them")
        @JsonFormat(with = {ACCEPT_SINGLE_VALUE_AS_ARRAY, WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED})
        @Nullable
        List<String> sequenceColumn,

        @Nullable String deletedColumn,
        @Nullable List<String> deletedValues,
        @Nullable List<String> skippedValues,
        @Nullable List<String> ignoredColumns,
        @Nullable Map<String, Object> loadDefaults,
        Guards.@Nullable RepeatedSnapshot repeatedSnapshot,
        @Nullable BigDecimal maxDeletePercent,
        @Nullable BigDecimal maxUpdatePercent,
        @Nullable String staleAfter,

        @Schema(description = "The feed's name until now. Harmless to leave in.") @Nullable
        String renamedFrom) {

    static final FeedJson MAIN = of(new Feed(0, Feed.MAIN, false, null, FeedOverrides.NONE, null));

    static FeedJson of(Feed feed) {
        FeedOverrides own = feed.overrides();
        return new FeedJson(
                feed.name(),
                feed.enriches(),
                feed.until(),
                own.effectiveColumn(),
                own.sequenceColumns(),
                own.deletedColumn(),
                own.deletedValues(),
                own.skippedValues(),
                own.ignoredColumns(),
                own.loadDefaults(),
                own.repeatedSnapshot(),
                own.maxDeletePercent(),
                own.maxUpdatePercent(),
                own.staleAfter() == null ? null : own.staleAfter().duration(),
                null);
    }
}
