package dev.hindsight.delivery;

import dev.hindsight.catalog.Dimensions;
import dev.hindsight.delivery.facts.FactRules;
import dev.hindsight.delivery.rows.Extent;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestDimension;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A table of sales beside a {@code keys} target. In SQL, {@code $sale} is that table. */
record TestFacts(TestTarget target) {

    /** Lists {@code customer_key}, by {@code customer_id} and {@code sold_on}. */
    static final String BY_ID =
            "'keyColumn': 'customer_key', 'asOfColumn': 'sold_on', 'memberColumns': ['customer_id']";

    /** Makes the table, with a number {@code n} before these columns. A type may be written {@code PostgreSQL's|MariaDB's}. */
    static TestFacts create(TestDimension dimension, TargetDatabase destination, String columns) {
        var facts = new TestFacts(new TestTarget(dimension, destination, "keys"));
        facts.execute("create table $sale (n int, "
                + columns.replaceAll("([\\w()]+)\\|([\\w()]+)", destination == TargetDatabase.POSTGRES ? "$1" : "$2")
                + ")");
        return facts;
    }

    static TestFacts sales(TestDimension dimension, TargetDatabase destination) {
        return create(dimension, destination, "customer_id int, sold_on date, customer_key bigint");
    }

    String table() {
        return target.table() + "_sale";
    }

    /** Declares the target, with listings of this table whose other fields are JSON with single quotes. */
    Reply list(String... listings) {
        return declare("'facts': ["
                + Stream.of(listings)
                        .map(fields -> "{'table': '$sale', " + fields + "}")
                        .collect(Collectors.joining(", "))
                + "]");
    }

    Reply declare(String fields) {
        return target.dimension().api().put(target.path(), definition(fields));
    }

    ObjectNode definition(String fields) {
        ObjectNode json =
                (ObjectNode) Api.json("{" + fields.replace("$sale", table()).replace('\'', '"') + "}");
        target.definition().forEach((field, value) -> json.putIfAbsent(field, json.stringNode(value)));
        return json;
    }

    void execute(String... statements) {
        Stream.of(statements).forEach(sql -> target.execute(sql.replace("$sale", table())));
    }

    void insert(String rows) {
        execute("insert into $sale values " + rows);
    }

    Reply run(String query) {
        return target.dimension().api().post(target.path() + "/runs" + query);
    }

    /** Runs the target, and gives each listing's {@code filled rekeyed unknown}. */
    List<String> counts(String query) {
        return run(query)
                .ok()
                .get("facts")
                .valueStream()
                .map(counts -> counts.get("filled") + " " + counts.get("rekeyed") + " " + counts.get("unknown"))
                .toList();
    }

    /** Makes the run that follows a revision, or a routine visit. */
    void follow() {
        target.dimension().service().bean(TargetRunner.class).follow(declared());
    }

    void followWithoutTheShortcut() {
        target.dimension()
                .service()
                .bean(TargetRunner.class)
                .run(declared(), Extent.CHANGES, FactRules.unrequested(Duration.ofDays(1), /* mendsDirectly= */ false));
    }

    private DeclaredTarget declared() {
        long dimension = target.dimension()
                .service()
                .bean(Dimensions.class)
                .require(target.dimension().name())
                .id();
        return target.dimension()
                .service()
                .bean(Targets.class)
                .find(dimension, "keys")
                .orElseThrow();
    }

    List<String> column(String name) {
        return target.column("select " + name + " from " + table() + " order by n");
    }

    /** The city that each fact's key leads to, or the key itself where that is none. */
    List<String> cities(String keyColumn) {
        return target
                .column(
                        "select coalesce(city, concat('', %1$s)) from %2$s left join $table on issued_key = %1$s order by n"
                                .formatted(keyColumn, table()))
                .stream()
                .map(city -> city == null || city.isEmpty() ? "null" : city)
                .toList();
    }

    List<String> cities() {
        return cities("customer_key");
    }
}
