package dev.hindsight.model.definition;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** Matches input fields to columns by name. */
public final class FieldNames {

    /** The field in which any row may have its own time. */
    public static final String EFFECTIVE_AT = "_effective_at";

    /** The field in which any row may have its place in a change log. */
    public static final String SEQUENCE = "_sequence";

    /** Before the name of a key column, these two name the member that another is merged into, and its survivor. */
    public static final String INTO = "_into_";

    public static final String SURVIVOR = "_survivor_";

    /** In an export of merges, the load that made each. */
    public static final String LOAD_ID = "_load_id";

    // Marks stay: in many scripts they are the vowels.
    private static final Pattern NOISE = Pattern.compile("[^\\p{L}\\p{M}\\p{Nd}]");

    private FieldNames() {}

    /** Two names match when this gives the same for both: {@code GICS Sector} and {@code gics_sector} do. */
    public static String normalize(String name) {
        String composed = Normalizer.normalize(name, Normalizer.Form.NFC);
        return NOISE.matcher(composed).replaceAll("").toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }
}
