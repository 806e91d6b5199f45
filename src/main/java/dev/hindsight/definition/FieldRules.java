package dev.hindsight.definition;

import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.definition.InputMapping;
import dev.hindsight.model.problem.Excerpt;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks that no field of a feed's input could have two meanings. */
final class FieldRules {

    private FieldRules() {}

    /** The columns by the name, without case and signs, of each field that fills one. */
    static Map<String, Column> columnsByField(Definition definition) {
        Map<String, Column> byField = new HashMap<>();
        for (Column column : definition.columns()) {
            for (String name : Stream.concat(Stream.of(column.name()), column.aliases().stream())
                    .toList()) {
                Column other = byField.put(matchable("An alias of " + column.name(), name), column);
                if (other != null && other.id() != column.id()) {
                    throw DefinitionRules.fault(
                            "The columns " + other.name() + " and " + column.name() + " would both match a field "
                                    + Excerpt.quoted(name) + ", since letter case and signs are ignored. Rename one");
                }
            }
        }
        return byField;
    }

    static void check(InputMapping input, Feed feed, Map<String, Column> columnsByField) {
        Optional<String> effective =
                Optional.ofNullable(input.effectiveColumn()).map(name -> matchable("effectiveColumn", name));
        Optional<String> deleted =
                Optional.ofNullable(input.deletedColumn()).map(name -> matchable("deletedColumn", name));
        if (effective.isPresent() && effective.equals(deleted)) {
            throw DefinitionRules.fault("effectiveColumn and deletedColumn are the same field");
        }
        if (deleted.isEmpty() && !input.deletedValues().isEmpty()) {
            throw DefinitionRules.fault("deletedValues needs a deletedColumn to look for them in");
        }
        if (deleted.isEmpty() && !input.skippedValues().isEmpty()) {
            throw DefinitionRules.fault("skippedValues needs a deletedColumn to look for them in");
        }
        for (String skipped : input.skippedValues()) {
            if (skipped.equals(InputMapping.ANY_VALUE)
                    || input.deletedValues().stream().anyMatch(skipped::equalsIgnoreCase)) {
                throw DefinitionRules.fault("skippedValues has " + Excerpt.quoted(skipped)
                        + ", which would skip deletes. List only the marks of rows that say nothing");
            }
        }
        Set<String> steering = new HashSet<>();
        effective.ifPresent(steering::add);
        deleted.ifPresent(steering::add);
        for (String name : input.sequenceColumns()) {
            if (!steering.add(matchable("sequenceColumn", name))) {
                throw DefinitionRules.fault("sequenceColumn has " + Excerpt.quoted(name)
                        + " twice, or that is also the effectiveColumn or the deletedColumn");
            }
        }
        for (String ignored : input.ignoredColumns()) {
            String field = FieldNames.normalize(ignored);
            Column column = columnsByField.get(field);
            // A leading _ sets a field apart, so that _id can be dropped beside a column id.
            if (!ignored.startsWith("_") && (steering.contains(field) || (column != null && column.isSaidBy(feed)))) {
                throw DefinitionRules.fault(
                        "ignoredColumns has " + Excerpt.quoted(ignored) + ", which the definition also uses");
            }
        }
    }

    private static String matchable(String what, String name) {
        String normalized = FieldNames.normalize(name);
        if (normalized.isEmpty()) {
            throw DefinitionRules.fault(what + " is " + Excerpt.quoted(name) + ", and needs a letter or a digit");
        }
        return normalized;
    }
}
