package dev.hindsight.load.options;

import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.StrictJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A definition's {@code loadDefaults}: the parameters that apply unless a request gives its own. */
public record LoadDefaults(LoadOptions load, ReadOptions read) {

    private static final String FIELD = "loadDefaults";

    /** These say what one load is, or waive a guard for it, or are for merges, which take no defaults. */
    private static final Pattern FOR_ONE_LOAD =
            Pattern.compile("mode|effectiveAt|feed|dryRun|label|allow.*|keyColumns|intoColumns");

    private static final List<String> READ_OPTIONS = StrictJson.fieldsOf(ReadOptions.class);
    private static final List<String> ALLOWED = Stream.concat(
                    StrictJson.fieldsOf(LoadOptions.class).stream(), READ_OPTIONS.stream())
            .filter(FOR_ONE_LOAD.asMatchPredicate().negate())
            .toList();

    static final LoadDefaults NONE = new LoadDefaults(LoadOptions.in(Map.of()), ReadOptions.NONE);

    public static LoadDefaults of(Definition definition, Feed feed) {
        return of(definition.inputOf(feed).loadDefaults());
    }

    /** Refuses a definition whose defaults no load could use. */
    public static void check(Map<String, Object> parameters) {
        LoadDefaults defaults = of(parameters);
        try {
            defaults.read().check();
            LoadSettings.checkValues(defaults.load());
        } catch (Problem unfit) {
            throw ErrorCode.INVALID_DEFINITION.problem("In " + FIELD + ", " + unfit.detail());
        }
    }

    private static LoadDefaults of(Map<String, Object> parameters) {
        if (parameters.isEmpty()) {
            return NONE;
        }
        Map<String, Object> load = new HashMap<>();
        Map<String, Object> read = new HashMap<>();
        parameters.forEach((name, value) -> {
            if (!ALLOWED.contains(name)) {
                throw StrictJson.fault(
                        FIELD, "cannot hold " + Excerpt.quoted(name) + ". It can hold " + String.join(", ", ALLOWED));
            }
            if (value.equals("")) {
                throw StrictJson.fault(FIELD + "." + name, "is empty. Give a value, or leave it out");
            }
            // A parameter that may repeat needs no list around one value.
            (READ_OPTIONS.contains(name) ? read : load)
                    .put(name, name.equals("table") && value instanceof String ? List.of(value) : value);
        });
        return new LoadDefaults(
                StrictJson.bind(load, FIELD, LoadOptions.class), StrictJson.bind(read, FIELD, ReadOptions.class));
    }
}
