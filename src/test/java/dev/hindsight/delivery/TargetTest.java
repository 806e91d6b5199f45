package dev.hindsight.delivery;

import static dev.hindsight.delivery.TestTarget.SERVICE;
import static dev.hindsight.testing.Concurrently.atOnce;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** What a target holds after each kind of revision. */
class TargetTest {

    @Slow
    @ParameterizedTest
    @EnumSource
    void eachRelationFollowsRandomLoadsMergesAndReverts(TargetDatabase destination) {
        TestDimension dimension = TestDimension.declare(SERVICE, "id:integer, city, tier:text:6", "");
        List<TestTarget> targets = TestTarget.declareEach(dimension, destination);
        targets.forEach(TestTarget::assertFollows);
        var random = new Random(15);
        List<JsonNode> active = new ArrayList<>();

        for (int step = 0; step < 36; step++) {
            if (active.size() > 1 && random.nextInt(5) < 2) {
                dimension.revert(active.remove(random.nextInt(active.size())));
            } else if (random.nextInt(5) < 2) {
                // Member 6 never has a version, and a member that is merged into itself ends its merge.
                active.add(dimension.merge(
                        "2024-01-0" + (1 + random.nextInt(9)),
                        "id,_into_id",
                        random.nextInt(3) + "," + random.nextInt(7),
                        (3 + random.nextInt(4)) + "," + random.nextInt(7)));
            } else {
                List<String> lines = new ArrayList<>(List.of("id,city,tier", "0,Oslo,a"));
                for (int id = 1; id < 6; id++) {
                    if (random.nextInt(3) > 0) {
                        lines.add(id + "," + List.of("Oslo", "OSLO", "Bern").get(random.nextInt(3)) + ","
                                + random.nextInt(2));
                    }
                }
                String day = LocalDate.of(2024, 1, 1).plusDays(step * 7 % 36).toString();
                String[] csv = lines.toArray(String[]::new);
                active.add(random.nextBoolean() ? dimension.full(day, csv) : dimension.load(day, csv));
            }
            // So that some runs span several revisions.
            targets.stream().filter(any -> random.nextInt(3) > 0).forEach(TestTarget::assertFollows);
        }

        targets.forEach(TestTarget::assertFollows);
        assertThat(targets.get(2).column("select issued_key from $table where issued_key <> surrogate_key"))
                .isNotEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void onlyWhatChangedIsWrittenUnlessARebuildIsAskedFor(TargetDatabase destination) {
        TestDimension cities = TestTarget.cities();
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        TestTarget target = TestTarget.declare(cities, destination, "current");
        target.assertFollows();
        target.execute("update $table set city = 'Rome ' where id = 2");

        JsonNode load = cities.load("2024-02-01", "id,city", "1,Bern");
        assertThat(target.status()).isEqualTo("behind");
        assertThat(target.run().ok().get("revision")).isEqualTo(load.get("revision"));

        assertThat(target.column("select city from $table order by id")).containsExactly("Bern", "Rome ");
        assertThat(target.recordedRevision())
                .containsExactly(load.get("revision").toString());
        cities.api().post(target.path() + "/runs?rebuild=true").ok();
        assertThat(target.rows()).isEqualTo(target.relationRows());
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeArrivesExactly(TargetDatabase destination) {
        TestDimension dimension = TestDimension.declare(
                SERVICE,
                "code, order:decimal, n:integer, open:boolean, born:date, seen:timestamp, tags:json",
                "'grain': 'second'");
        String header = "code,order,n,open,born,seen,tags";
        dimension.load(
                "2024-01-01",
                header,
                "a,12.5,9223372036854775807,true,0001-01-01,1582-10-10T01:02:03.000004Z,\"{\"\"a\"\":[1,0.1]}\"",
                "A,100,,false,9999-12-31,2024-03-31T02:30:00Z,",
                "ä'\\?😀,,,,,,");
        List<TestTarget> targets = TestTarget.declareEach(dimension, destination);
        targets.forEach(TestTarget::assertFollows);

        for (String number :
                List.of("0.000000000000000001", "0.000000000000000002", "-1234567890123456789012345678901234.5")) {
            dimension.load("2024-02-01", "code,order", "b" + number.length() + "," + number);
            targets.forEach(TestTarget::assertFollows);
        }
    }

    @Test
    void aDecimalThatMariaDbCannotHoldIsRefusedAndNotRounded() {
        TestDimension dimension = TestDimension.declare(SERVICE, "id:integer, rate:decimal", "");
        TestTarget target = TestTarget.declare(dimension, TargetDatabase.MARIADB, "history");
        JsonNode load = dimension.load("2024-01-01", "id,rate", "1,0." + "3".repeat(40));

        target.run().refused(ErrorCode.INVALID_DEFINITION, "rate", "40 after");

        dimension.revert(load);
        target.assertFollows();
    }

    @ParameterizedTest
    @EnumSource
    void importedKeysWithoutAVersionArrive(TargetDatabase destination) {
        TestDimension cities = TestTarget.cities();
        TestTarget target = TestTarget.declare(cities, destination, "keys");
        target.assertFollows();

        cities.post(
                        "mode=import",
                        "surrogate_key,id,city,valid_from,valid_to",
                        "-7,1,Oslo,2024-01-01,2024-02-01",
                        "0,1,Oslo,2024-02-01,")
                .expect(201);

        target.assertFollows();
        assertThat(target.column("select issued_key from $table order by 1")).containsExactly("-7", "-1", "0");
    }

    @Slow
    @ParameterizedTest
    @EnumSource
    void factsKeepTheirForeignKeyThroughARevertARedefinitionAndAnErasure(TargetDatabase destination) {
        TestDimension people = TestDimension.declare(SERVICE, "id:integer, email, zip:integer, note", "");
        people.load("2024-01-01", "id,email,zip,note", "1,ann@old.example,150,x", "2,bob@kept.test,3001,y");
        people.load("2024-03-01", "id,email", "1,ann@new.example");
        JsonNode wrong = people.load("2024-02-01", "id,email", "1,ann@wrong.example", "3,cy@wrong.test");
        List<TestTarget> targets = TestTarget.declareEach(people, destination);
        targets.forEach(TestTarget::assertFollows);
        TestTarget keys = targets.get(2);
        keys.execute(
                "create table $table_f (person bigint, foreign key (person) references $table (issued_key))",
                "insert into $table_f select issued_key from $table",
                "create view $table_v as select person, email from $table_f join $table on issued_key = person");

        people.revert(wrong);
        targets.forEach(TestTarget::assertFollows);
        people.redefine("?allowLoss=true", "id:integer, email, zip>postcode:text, tier", "")
                .ok();
        targets.forEach(TestTarget::assertFollows);
        assertThat(keys.rows().toString()).contains("ann@old.example");
        people.api().post("/members/1/erase?columns=email").ok();
        targets.forEach(TestTarget::assertFollows);
        assertThat(targets)
                .allSatisfy(target -> assertThat(target.rows().toString())
                        .contains("postcode=150")
                        .doesNotContain(".example"));
        people.api().post("/members/1/erase").ok();
        targets.forEach(TestTarget::assertFollows);

        assertThat(targets)
                .allSatisfy(target -> assertThat(target.rows().toString())
                        .contains("bob@kept.test")
                        .doesNotContain("postcode=150"));
        assertThat(keys.column("select person from $table_v")).hasSize(6);
    }

    @ParameterizedTest
    @EnumSource
    void aForeignKeyOnHistoryIsNamedAsTheCause(TargetDatabase destination) {
        TestDimension cities = TestTarget.cities();
        JsonNode load = cities.load("2024-01-01", "id,city", "1,Oslo");
        TestTarget target = TestTarget.declare(cities, destination, "history");
        target.assertFollows();
        target.execute(
                "create table $table_f (city bigint, foreign key (city) references $table (surrogate_key))",
                "insert into $table_f select surrogate_key from $table");
        cities.revert(load);

        target.run().refused(ErrorCode.INVALID_DEFINITION, "foreign key", "keys");

        assertThat(target.status()).isEqualTo("failed");
        assertThat(target.column("select city from $table")).containsExactly("Oslo");
    }

    @ParameterizedTest
    @EnumSource
    void usersOwnColumnsAndCommentsAreLeftAlone(TargetDatabase destination) {
        TestDimension cities = TestTarget.cities();
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestTarget target = TestTarget.declare(cities, destination, "history");
        target.assertFollows();
        target.execute(
                "alter table $table add column mine integer default 7",
                destination == TargetDatabase.POSTGRES
                        ? "comment on column $table.city is 'Where they live'"
                        : "alter table $table modify city longtext comment 'Where they live'");

        cities.redefine("", "id:integer, city, tier", "").ok();
        target.run().ok();

        assertThat(target.column("select concat(city, mine) from $table where tier is null"))
                .containsExactly("Oslo7");
    }

    @ParameterizedTest
    @EnumSource
    void aNewColumnDoesNotTakeOverTheUsersOwnOfThatName(TargetDatabase destination) {
        TestDimension cities = TestTarget.cities();
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestTarget target = TestTarget.declare(cities, destination, "history");
        target.assertFollows();
        target.execute("alter table $table add column note text", "update $table set note = 'mine'");

        cities.redefine("", "id:integer, city, note", "").ok();

        target.run().refused(ErrorCode.INVALID_DEFINITION, "column note of your own");
        assertThat(target.column("select note from $table")).containsExactly("mine");
        target.execute("alter table $table drop column note");
        target.assertFollows();
    }

    @Slow
    @ParameterizedTest
    @EnumSource
    void targetsInOneSchemaCanAllBeAlteredAtOnce(TargetDatabase destination) {
        TestDimension cities = TestTarget.cities();
        cities.load("2024-01-01", "id,city", "1,Oslo");
        List<TestTarget> targets = TestTarget.declareEach(cities, destination);

        for (int added = 0; added < 5; added++) {
            cities.redefine("?allowLoss=true", "id:integer, city, more" + added, "")
                    .ok();
            atOnce(targets, TestTarget::run).forEach(Reply::ok);
        }

        targets.forEach(TestTarget::assertFollows);
    }

    @Test
    void anEmptiedColumnMakesWayForANewOneOfItsName() {
        TestDimension people = TestDimension.declare(SERVICE, "id:integer, fax", "");
        people.load("2024-01-01", "id,fax", "1,555");
        TestTarget target = TestTarget.declare(people, TargetDatabase.POSTGRES, "history");
        target.assertFollows();
        target.execute("create view $table_v as select fax from $table");
        people.redefine("?allowLoss=true", "id:integer, city", "").ok();
        people.redefine("", "id:integer, city, fax:integer", "").ok();
        people.load("2024-01-01", "id,fax", "1,777");

        target.run().ok();

        assertThat(target.column("select fax from $table")).containsExactly("777");
        assertThat(target.column("select count(fax) from $table_v")).containsExactly("0");
    }

    @Test
    void aDroppedColumnThatAViewUsesIsEmptiedUntilTheViewGoes() {
        TestDimension people = TestDimension.declare(SERVICE, "id:integer, city, email", "");
        people.load("2024-01-01", "id,city,email", "1,Oslo,ann@old.example");
        TestTarget target = TestTarget.declare(people, TargetDatabase.POSTGRES, "history");
        target.assertFollows();
        target.execute("create view $table_v as select * from $table");

        people.redefine("?allowLoss=true", "id:integer, city>town", "").ok();
        target.run().ok();

        assertThat(target.column("select city from $table_v where email is null"))
                .containsExactly("Oslo");
        target.execute("drop view $table_v");
        target.assertFollows();
    }
}
