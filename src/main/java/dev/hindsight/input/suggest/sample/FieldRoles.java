package dev.hindsight.input.suggest.sample;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of a sample's fields become columns, which of those are the key, and what becomes of the others.
 *
 * @param caseless the parts of the key whose letter case does not matter
 */
public record FieldRoles(
        List<SampledField> columns,
        List<SampledField> key,
        List<SampledField> caseless,
        List<String> ignored,
        @Nullable String deletedColumn,
        List<String> deletedValues) {}
