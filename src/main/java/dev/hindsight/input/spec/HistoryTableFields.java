package dev.hindsight.input.spec;

import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.definition.SystemColumn;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The fields by which a history table keeps its versions, recognised by their names and spelled as the table has them.
 *
 * @param tool what made the table, as far as the names tell
 * @param surrogateKey a field that is named like one. Only its values tell whether it is a number.
 * @param hashKey a tool's key of a version that is known to be no number
 * @param deleted a tool's flag on a row that stands for a delete
 * @param currentFlag such as {@code is_current}
 * @param bookkeeping the other fields that describe a version rather than the member, with the hash key
 *     and the current flag
 */
public record HistoryTableFields(
        Tool tool,
        String from,
        @Nullable String to,
        @Nullable String surrogateKey,
        @Nullable String hashKey,
        @Nullable String deleted,
        @Nullable String currentFlag,
        List<String> bookkeeping) {

    /** Each tool has patterns for its {@linkplain FieldNames#normalize normalised} names of a row's start and end. */
    public enum Tool {
        DBT("dbtvalidfrom", "dbtvalidto"),
        DLT("dltvalidfrom", "dltvalidto"),
        DATABRICKS("startat", "endat"),
        FIVETRAN("fivetranstart", "fivetranend"),
        /** Names that speak of validity, such as {@code valid_from} and {@code effective_start_date}. */
        BY_HAND(
                "(?:" + PREFIX + ")?(?:valid|effective|eff)(?:from|start|begin)" + SUFFIX + "|" + PREFIX
                        + "(?:from|start|begin|effective)" + SUFFIX,
                "(?:" + PREFIX + ")?(?:valid|effective|eff)(?:to|end|until|thru|through)" + SUFFIX + "|" + PREFIX
                        + "(?:to|end|expiry|expiration)" + SUFFIX),
        /** Names that contracts and campaigns have too, such as {@code start_date}. */
        UNKNOWN(
                "(?:start|begin|from|effective|eff)" + DATED + "|datefrom|startat|start",
                "(?:end|to|thru|expiry|expiration|exp)" + DATED + "|dateto|endat|end");

        private final Pattern from;
        private final Pattern to;

        Tool(String from, String to) {
            this.from = Pattern.compile(from);
            this.to = Pattern.compile(to);
        }

        /** Whether nothing but a history table has such names. */
        public boolean isKnown() {
            return this != BY_HAND && this != UNKNOWN;
        }
    }

    /** A table's initials may come first, as in {@code i_rec_start_date}. */
    private static final String PREFIX = "(?:row|record|[a-z]{0,3}rec|scd|dw|dwh|etl|sys|version)";

    private static final String DATED = "(?:date|dt|datetime|dttm|time|timestamp|ts)";
    private static final String SUFFIX = "(?:" + DATED + "|at|utc)?";

    private static final Pattern HASH_KEY = Pattern.compile("dbtscdid|dltid");
    private static final Pattern DELETED = Pattern.compile("dbtisdeleted|fivetrandeleted");
    private static final Pattern CURRENT_FLAG = Pattern.compile(
            PREFIX
                    + "?(?:is)?(?:cur(?:r|rent)?(?!$)|current|latest)(?:row|record|version)?(?:flag|flg|ind|indicator|yn)?|fivetranactive");
    private static final Pattern BOOKKEEPING = Pattern.compile(
            "dbtupdatedat|dltloadid|fivetransynced|(?:row|record|scd)(?:hash|version)|hashdiff|version(?:number|no|nr)"
                    + "|isinferred|rowaddedat|rowupdatedat|deletedat");
    private static final Pattern SURROGATE_KEY = Pattern.compile(
            "(?i)(?:.*[ _])?(?:surr(?:ogate)?[ _]?(?:key|id)|sk|skey|tk)|sk[ _].*|(?-i:.*\\p{Ll}S[Kk])");

    /** Empty unless a field is named like the start of a version, and that name or another field leaves little doubt. */
    public static Optional<HistoryTableFields> among(List<String> fields) {
        for (Tool tool : Tool.values()) {
            // Without its underscores, the name that Databricks uses is anybody's.
            List<String> candidates = tool == Tool.DATABRICKS
                    ? fields.stream().filter(field -> field.startsWith("__")).toList()
                    : fields;
            String from = first(candidates, tool.from);
            if (from != null) {
                String to = first(candidates, tool.to);
                // As in effective_from and expiry_date.
                to = to == null && tool == Tool.BY_HAND ? first(fields, Tool.UNKNOWN.to) : to;
                HistoryTableFields found = of(tool, from, to, fields);
                return tool != Tool.UNKNOWN || to != null || found.isCertain() ? Optional.of(found) : Optional.empty();
            }
        }
        return Optional.empty();
    }

    /** The fields of a table whose start and end were recognised by their values, and not by their names. */
    public static HistoryTableFields spanning(String from, String to, List<String> fields) {
        return of(Tool.UNKNOWN, from, to, fields);
    }

    public static boolean isNamedAsSurrogateKey(String field) {
        return isNamed(field, SystemColumn.SURROGATE_KEY)
                || SURROGATE_KEY.matcher(field).matches();
    }

    /** Whether the names alone show versions. If not, the rows may be contracts or prices with dates of their own. */
    public boolean isCertain() {
        return tool.isKnown() || currentFlag != null || surrogateKey != null;
    }

    /** Whether the tool is known to end a row at its last valid moment. */
    public boolean endsInclusively() {
        return tool == Tool.FIVETRAN;
    }

    /** The parameters of an import, as in a URL. */
    public String importParameters() {
        return "mode=import&fromColumn=" + from
                + (to == null ? "" : "&toColumn=" + to)
                + (surrogateKey == null ? "" : "&surrogateKeyColumn=" + surrogateKey)
                + (endsInclusively() ? "&toInclusive=true" : "");
    }

    /** The bookkeeping fields that an import does not drop by itself, as it does those named like generated columns. */
    public List<String> toIgnore() {
        return bookkeeping.stream()
                .filter(field -> SystemColumn.ofVersions().stream().noneMatch(column -> isNamed(field, column)))
                .toList();
    }

    private static HistoryTableFields of(Tool tool, String from, @Nullable String to, List<String> fields) {
        // An export's is_deleted only repeats its deleted_at. Anywhere else it may be the only word of a delete.
        boolean deletedAt = fields.stream().anyMatch(field -> isNamed(field, SystemColumn.DELETED_AT));
        List<String> bookkeeping = fields.stream()
                .filter(named(HASH_KEY)
                        .or(named(CURRENT_FLAG))
                        .or(named(BOOKKEEPING))
                        .or(field -> deletedAt && isNamed(field, SystemColumn.IS_DELETED)))
                .toList();
        String surrogateKey = fields.stream()
                .filter(field -> isNamed(field, SystemColumn.SURROGATE_KEY))
                .findFirst()
                .or(() ->
                        fields.stream().filter(SURROGATE_KEY.asMatchPredicate()).findFirst())
                .orElse(null);
        return new HistoryTableFields(
                tool,
                from,
                to,
                surrogateKey,
                first(fields, HASH_KEY),
                fields.stream()
                        .filter(named(DELETED).or(field -> !deletedAt && isNamed(field, SystemColumn.IS_DELETED)))
                        .findFirst()
                        .orElse(null),
                first(fields, CURRENT_FLAG),
                bookkeeping);
    }

    private static @Nullable String first(List<String> fields, Pattern name) {
        return fields.stream().filter(named(name)).findFirst().orElse(null);
    }

    private static Predicate<String> named(Pattern name) {
        return field -> name.matcher(FieldNames.normalize(field)).matches();
    }

    private static boolean isNamed(String field, SystemColumn column) {
        return FieldNames.normalize(field).equals(FieldNames.normalize(column.defaultName()));
    }
}
