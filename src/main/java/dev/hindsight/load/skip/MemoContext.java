package dev.hindsight.load.skip;

import dev.hindsight.catalog.StoredJson;
import dev.hindsight.input.rows.RawRows;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.stage.ColumnCoverage;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.platform.Limits;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * What a memo's raw hashes were made under. Equal records say the same only in an equal context.
 *
 * @param rules a hash of the program's version, the definition, the load's settings and the batch's layout
 * @param conventions those that the batch's values decided
 * @param findings what the batch's rows showed about its columns
 */
record MemoContext(String rules, Set<String> conventions, Set<String> findings) {

    /** Classes that are not in a jar have no version, and may have changed at any start. */
    private static final String PROGRAM = Objects.requireNonNullElseGet(
            MemoContext.class.getPackage().getImplementationVersion(),
            () -> UUID.randomUUID().toString());

    static MemoContext read(String stored) {
        return StoredJson.read(stored, MemoContext.class);
    }

    String write() {
        return StoredJson.write(this);
    }

    /** The JDK's version stands for its time zones. */
    static String rulesOf(LoadInTurn load, RawRows rows, Limits limits) {
        LoadSettings settings = load.settings();
        return DigestUtils.sha256Hex(Arrays.toString(new Object[] {
            PROGRAM,
            Runtime.version(),
            limits,
            StoredJson.write(load.definition()),
            settings.unknown(),
            settings.missing(),
            settings.waives(LoadSettings.Waiver.FUTURE),
            rows.options().given(),
            rows.records().layout(),
            StoredJson.write(Objects.requireNonNull(rows.records().header()))
        }));
    }

    /**
     * What the guards and {@code missing=} take from a batch as a whole, each with the first row that shows it. Those rows get
     * no raw hash, so that the next batch is likely to show the same without its skipped rows.
     */
    static Map<String, Long> findingsOf(ColumnCoverage coverage, Definition definition) {
        Map<String, Long> findings = new HashMap<>();
        findings.put(
                "no field for " + coverage.missing().stream().map(Column::id).toList(), coverage.firstLivingRow());
        for (int position = 0; position < definition.columns().size(); position++) {
            findings.put("a value in " + position, coverage.firstRowWithValue(position));
        }
        findings.values().removeIf(row -> row == ColumnCoverage.NO_ROW);
        return findings;
    }
}
