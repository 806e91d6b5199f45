package dev.hindsight.load.stage;

import dev.hindsight.catalog.StoredJson;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.platform.Limits;
import java.util.Arrays;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Under what a full load's rows became statements. An equal row makes an equal statement only under an equal context. It
 * is stored with the cached fingerprints.
 *
 * @param rules a hash of the program's version, the definition, the load's settings and the batch's layout
 * @param coverage what {@link ColumnCoverage#findings} found
 */
public record RowContext(String rules, Set<String> conventions, Set<String> coverage) {

    public static RowContext read(String stored) {
        return StoredJson.read(stored, RowContext.class);
    }

    public String write() {
        return StoredJson.write(this);
    }

    /** The JDK's version stands for its time zones. */
    static String rulesOf(Definition definition, LoadSettings settings, Limits limits, String layout) {
        return DigestUtils.sha256Hex(Arrays.toString(new Object[] {
            RowContext.class.getPackage().getImplementationVersion(),
            Runtime.version(),
            limits,
            StoredJson.write(definition),
            settings.feed().id(),
            settings.unknown(),
            settings.missing(),
            settings.waives(LoadSettings.Waiver.FUTURE),
            layout
        }));
    }
}
