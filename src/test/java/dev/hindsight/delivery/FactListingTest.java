package dev.hindsight.delivery;

import static dev.hindsight.delivery.TestFacts.BY_ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hindsight.delivery.facts.FactListing;
import dev.hindsight.delivery.iceberg.IcebergDestinations;
import dev.hindsight.delivery.rows.RelationKind;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.remote.ConnectionSettings;
import dev.hindsight.remote.Connections;
import dev.hindsight.remote.DatabaseKind;
import dev.hindsight.remote.TargetTimeouts;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a target's {@code facts} and {@code columns} may say, and what a run checks before it writes. */
class FactListingTest {

    private final TestDimension cities =
            TestDimension.declare(TestTarget.SERVICE, "id:integer, city, email:text:6", "");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'relation': 'history', 'facts': [{$id}]              | facts needs the relation keys
            'facts': [{'table': 's', 'keyColumn': 'k'}]          | facts[0].asOfColumn is missing
            'facts': [{$id, 'memberColumns': ['a', 'b']}]        | facts[0].memberColumns must name one column
            'facts': [{$id, 'memberColumns': ['K']}]             | would be overwritten
            'facts': [{$id, 'by': ['email']}]                    | facts[0].by needs memberColumns
            'facts': [{$id, 'memberColumns': ['a'], 'by': ['x']}] | facts[0].by has the name 'x'
            'facts': [{$id, 'since': '1.1.2024'}]                | facts[0].since is
            'facts': [{$id}, {$id}]                              | facts[1] and an earlier entry
            'facts': [{'table': 'a; drop', 'keyColumn': 'k', 'asOfColumn': 't'}] | facts[0].table is
            'columns': ['town']                                  | columns has the name 'town'
            'columns': [], 'facts': [{$id, 'memberColumns': ['a'], 'by': ['email']}] | columns leaves out
            """)
    void aMistakeIsRefusedByItsField(String fields, String message) {
        var facts = new TestFacts(new TestTarget(cities, TargetDatabase.POSTGRES, "keys"));
        facts.declare(fields.replace("$id", "'table': 'sale', 'keyColumn': 'k', 'asOfColumn': 't'"))
                .refused(ErrorCode.INVALID_DEFINITION, message);
    }

    @Test
    void twoTargetsCannotKeepOneColumn() {
        TestFacts facts = TestFacts.sales(cities, TargetDatabase.POSTGRES);
        facts.list(BY_ID).expect(201);

        new TestFacts(new TestTarget(TestTarget.cities(), TargetDatabase.POSTGRES, "keys"))
                .declare("'facts': [{'table': '" + facts.table() + "', " + BY_ID + "}]")
                .refused(ErrorCode.INVALID_DEFINITION, "target keys of " + cities.name());
        new TestFacts(new TestTarget(TestTarget.cities(), TargetDatabase.POSTGRES, "keys"))
                .declare("'facts': [{'table': '" + facts.target().tableName() + "_sale', " + BY_ID + "}]")
                .refused(ErrorCode.INVALID_DEFINITION, "give each its schema");
    }

    @Test
    void sqlServerRefusesFacts() {
        var connections = new Connections(
                Map.of("erp", new ConnectionSettings("jdbc:sqlserver://127.0.0.1", null, null, true, Map.of())));
        var listing = new FactListing("sale", "customer_key", "sold_on", null, null, null);

        assertThatThrownBy(() -> new Destinations(
                                connections,
                                TestTarget.SERVICE.bean(IcebergDestinations.class),
                                TestTarget.SERVICE.bean(TargetTimeouts.class))
                        .complete(new TargetDefinition(
                                "erp", "customer", RelationKind.KEYS, null, List.of(listing), null)))
                .hasMessageContaining("facts cannot be kept in SQL Server");
    }

    @ParameterizedTest
    @EnumSource
    void aTableOrColumnThatIsMissingOrUnfitFailsTheTargetAndChangesNothing(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestFacts facts = TestFacts.create(
                cities,
                destination,
                "customer_id int, sold_on date, customer_key bigint, note text, twice int generated always as (n * 2) stored");
        facts.insert("(1, 1, '2024-01-15', null, 'x', default)");
        facts.execute("create view $sale_view as select * from $sale");
        String good = "{'table': '$sale', " + BY_ID + "}";
        String other = good.replace("customer_key", "n");

        Map.of(
                        other.replace("$sale", "$sale_gone"),
                        "no such table",
                        other.replace("$sale", "$sale_view"),
                        "no such table",
                        other.replace("sold_on", "day"),
                        "facts[1].asOfColumn names the column 'day'",
                        other.replace("sold_on", "note"),
                        "whose type is text",
                        other.replace("customer_id", "note"),
                        "one that holds integer",
                        other.replace("'n'", "'note'"),
                        "an integer that can be -1",
                        other.replace("'n'", "'twice'"),
                        "is generated")
                .forEach((listing, message) -> {
                    facts.declare("'facts': [" + good + ", " + listing + "]");
                    facts.run("").refused(ErrorCode.INVALID_DEFINITION, message);
                    assertThat(facts.target().report().get("detail").asString()).contains(message);
                });
        assertThat(facts.column("customer_key")).containsOnlyNulls();
        assertThat(facts.target().column("select table_name from information_schema.tables where table_name = '$name'"))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aFactThatCannotBeWrittenTakesTheTablesChangesBackToo(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestFacts facts = TestFacts.create(
                cities, destination, "customer_id int, sold_on date, customer_key bigint check (customer_key < 2)");
        facts.insert("(1, 1, '2024-03-01', null)");
        facts.list(BY_ID).expect(201);
        facts.follow();
        List<String> before = facts.target().rows();

        cities.load("2024-02-01", "id,city", "1,Bern");
        facts.run("").refused(ErrorCode.INVALID_DEFINITION, "A constraint on a table of facts");
        assertThat(facts.target().rows()).isEqualTo(before);
    }

    @Test
    @Slow
    void aMissingRightOrAPolicyThatHidesFactsFailsTheRun() {
        TestDatabase mart = TestDatabase.fresh();
        String role = cities.name();
        Consumer<String> owner =
                sql -> mart.jdbc().sql(sql.replace("$role", role)).update();
        owner.accept("""
                create role $role login password 'secret'; grant create on schema public to $role;
                create table sale (customer_id int, sold_on date, customer_key bigint, amount int);
                grant select (customer_id, sold_on, customer_key) on sale to $role
                """);
        Map<String, String> settings = new HashMap<>(mart.asWritableConnection("mart"));
        settings.putAll(Map.of(
                "hindsight.connections.mart.username",
                role,
                "hindsight.connections.mart.password",
                "secret",
                "hindsight.targets.poll-interval",
                "1h"));
        try (TestService service = TestService.start(TestDatabase.fresh(), settings)) {
            Api api = TestDimension.declare(service, "id:integer, city", "").api();
            api.put(
                            "/targets/mart",
                            ("{'connection': 'mart', 'table': 'customer', 'relation': 'keys', 'facts': [{'table': 'sale', "
                                            + BY_ID + "}]}")
                                    .replace('\'', '"'))
                    .expect(201);

            api.post("/targets/mart/runs").refused(ErrorCode.INVALID_DEFINITION, "permission denied for table sale");
            owner.accept("grant update (customer_key) on sale to $role");
            api.post("/targets/mart/runs").ok();
            owner.accept("alter table sale enable row level security");
            api.post("/targets/mart/runs").refused(ErrorCode.INVALID_DEFINITION, "row-level security");
        }
    }

    @ParameterizedTest
    @EnumSource
    void namesStayNames(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        String odd = "k\"`; -- %s ?";
        String quoted =
                (destination == TargetDatabase.POSTGRES ? DatabaseKind.POSTGRESQL : DatabaseKind.MARIADB).quote(odd);
        TestFacts facts = TestFacts.create(cities, destination, "customer_id int, sold_on date, " + quoted + " bigint");
        facts.insert("(1, 1, '2024-03-01', null)");
        ObjectNode definition = facts.definition("'facts': [{'table': '$sale', " + BY_ID + "}]");
        ((ObjectNode) definition.at("/facts/0")).put("keyColumn", odd);
        cities.api().put(facts.target().path(), definition).expect(201);

        assertThat(facts.counts("")).containsExactly("1 0 0");
    }

    @ParameterizedTest
    @EnumSource
    void theDimensionsColumnsMayHaveTheNamesThatTheStatementsUse(TargetDatabase destination) {
        TestDimension trades = TestDimension.declare(
                TestTarget.SERVICE,
                "id:integer, city, side, found_key:integer, old_key, facts, member_0, fact_time, valid_at, differs_from",
                "");
        TestFacts facts = TestFacts.sales(trades, destination);
        facts.insert("(1, 7, '2024-03-01', null)");
        facts.list(BY_ID + ", 'by': ['found_key']").expect(201);
        facts.follow();

        trades.load("2024-01-01", "id,city,found_key", "1,Oslo,7");
        facts.follow();
        assertThat(facts.cities()).containsExactly("Oslo");
    }

    @Test
    void aColumnOfADomainCountsAsItsBaseTypeAndADryRunMakesNoTable() {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        var facts = new TestFacts(new TestTarget(cities, TargetDatabase.POSTGRES, "keys"));
        facts.execute(
                "create schema $name",
                "create domain $name.id as int",
                "create domain $name.customer_id as $name.id",
                "create table $sale (customer_id $name.customer_id, sold_on date, customer_key bigint)");
        facts.insert("(1, '2024-03-01', null)");
        facts.declare(facts.target().expand("'table': '$name.customer', 'facts': [{'table': '$sale', ") + BY_ID + "}]")
                .expect(201);

        assertThat(facts.counts("?dryRun=true")).containsExactly("1 0 0");
        assertThat(facts.target()
                        .column("select table_name from information_schema.tables where table_schema = '$name'"))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aMissingIndexIsNamedAndAnAnswerCanBeSentBack(TargetDatabase destination) {
        TestFacts facts = TestFacts.sales(cities, destination);
        facts.list(BY_ID).expect(201);
        JsonNode answer = facts.run("").ok();
        assertThat(facts.target().report().get("warnings").toString())
                .contains("no index on (customer_key, sold_on)", "no index on (customer_id, sold_on)");
        assertThat(cities.api()
                        .put(facts.target().path(), answer)
                        .ok()
                        .get("status")
                        .asString())
                .isEqualTo("current");

        facts.execute(
                "create index $name_a on $sale (customer_key)", "create index $name_b on $sale (customer_id, sold_on)");
        assertThat(facts.run("").ok().get("warnings")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void anAttributeThatColumnsLeavesOutNeverArrivesEvenUnderAListedName(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city,email", "1,Oslo,ann@example.org");
        var facts = new TestFacts(new TestTarget(cities, destination, "keys"));
        facts.declare("'columns': ['city']").expect(201);
        facts.follow();
        assertThat(facts.target().rows().toString())
                .contains("city=Oslo", "id=1")
                .doesNotContain("email", "example.org");

        cities.redefine("", "id:integer, city>town, email>city:text:6, phone", "")
                .ok();
        assertThat(facts.run("").ok().get("columns").toString()).isEqualTo("[\"town\"]");
        assertThat(facts.target().rows().toString())
                .contains("town=Oslo")
                .doesNotContain("city", "phone", "example.org");
    }

    @Test
    void aColumnThatIsWithdrawnIsEmptiedIfAViewHoldsOnToIt() {
        cities.load("2024-01-01", "id,city,email", "1,Oslo,ann@example.org");
        var facts = new TestFacts(TestTarget.declare(cities, TargetDatabase.POSTGRES, "keys"));
        facts.follow();
        facts.execute("create view $table_view as select * from $table");

        facts.declare("'columns': ['city']").ok();
        facts.follow();
        assertThat(facts.target().rows().toString()).contains("city=Oslo").doesNotContain("example.org");
    }
}
