package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.delivery.jdbc.QualifiedName;
import dev.hindsight.platform.Secrets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/** The indexes that the target's table needs where facts are matched by other columns than the key. */
final class SearchIndexes {

    private final KeysTable keys;
    private final FactDialect dialect;
    private final String prefix;
    private final Map<String, List<FactDialect.Field>> wanted = new LinkedHashMap<>();

    /** An index is named after its columns' identities and types, so that it is made anew when one is widened. */
    SearchIndexes(KeysTable keys, String prefix, List<KeyedFacts> all) {
        this.keys = keys;
        this.dialect = keys.dialect();
        this.prefix = prefix;
        all.stream()
                .filter(KeyedFacts::mayBeAmbiguous)
                .map(KeyedFacts::matchedColumns)
                .forEach(columns -> {
                    String identity = columns.stream()
                            .map(column -> column.identity() + " " + column.type())
                            .collect(Collectors.joining(", "));
                    wanted.put(prefix + DigestUtils.sha256Hex(identity).substring(0, 8), keys.indexOn(columns));
                });
    }

    /** Comes before the table is altered, since MariaDB cannot turn an indexed number into text. */
    void dropUnwanted(QualifiedName table) {
        dialect.execute(dialect.indexesOf(table).stream()
                .map(FactDialect.Index::name)
                .filter(name -> name.startsWith(prefix) && !wanted.containsKey(suffixless(name)))
                .map(name -> dialect.dropIndex(table, name))
                .toList());
    }

    /** A name ends in a random part, since a table that was renamed away may still have the last one. */
    void createMissing(List<FactDialect.Index> present) {
        Set<String> names =
                present.stream().map(index -> suffixless(index.name())).collect(Collectors.toSet());
        dialect.execute(wanted.entrySet().stream()
                .filter(index -> !names.contains(index.getKey()))
                .map(index -> dialect.createIndex(
                        keys.name(), index.getKey() + "-" + Secrets.generate().substring(0, 8), index.getValue()))
                .toList());
    }

    private static String suffixless(String name) {
        return name.split("-", 2)[0];
    }
}
