package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Customers;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Workload;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Products under categories, a hundred to each. The products are the usual rows with a category's id. One dimension follows the
 * category's name and department, and another gets them in its files.
 */
public record References(Bench bench) {

    private static final int PER_CATEGORY = 100;
    private static final int DEPARTMENTS = 50;
    private static final int RENAMES = 10;
    private static final int WARM_UP_RENAMES = 50;
    private static final int LEVELS = 12;

    private static final String BY_THE_DAY = "\"grain\": \"day\"";
    private static final String CATEGORY_HEADER = "id,name,department";
    private static final String NAMED = """
            {"name": "id", "type": "integer"}, {"name": "name"}""";
    private static final String WITH_PARENT = """
            , {"name": "parent_id", "type": "integer"}""";
    private static final String FOLLOWED = """
            , {"name": "category", "from": "parent.name"}, {"name": "department", "from": "parent.department"}""";
    private static final String CARRIED = """
            , {"name": "category"}, {"name": "department"}""";

    public void measure() throws Exception {
        String product = Dimension.columnsOverwriting(Customers.OVERWRITTEN) + WITH_PARENT;
        try (Dimension category = bench.dimensionOf(NAMED + ", {\"name\": \"department\"}", BY_THE_DAY)) {
            category.load(
                    onDay(1),
                    Workload.scratch(CATEGORY_HEADER, IntStream.range(0, categories()), id -> id + "," + valuesOf(id)));
            try (Dimension following = bench.dimensionOf(product + FOLLOWED, referringTo(category.name()));
                    Dimension carrying = bench.dimensionOf(product + CARRIED, BY_THE_DAY)) {
                fullLoads("First load", 1, 1, following, carrying);
                fullLoads("Daily full load", 2, lastFullDay(), following, carrying);
                renames(category, following, carrying);
                Bench.requireSame("the followed history", history(carrying), history(following));
            }
            largeFamily(category);
        }
        hierarchy();
    }

    private void fullLoads(String name, int firstDay, int lastDay, Dimension following, Dimension carrying)
            throws Exception {
        Samples ours = new Samples();
        Samples theirs = new Samples();
        for (int day = firstDay; day <= lastDay; day++) {
            bench.timeLoad(
                    theirs, carrying, products(day, "parent_id,category,department", id -> id + "," + valuesOf(id)));
            bench.timeLoad(ours, following, products(day, "parent_id", Integer::toString));
        }
        bench.results().times(name + " with two followed columns", ours, "with their values in the file", theirs);
    }

    /** The two take turns, so that the machine's noise falls on both. */
    private void renames(Dimension category, Dimension following, Dimension carrying) throws Exception {
        int rounds = WARM_UP_RENAMES + RENAMES * bench.options().repeats();
        String fields = Customers.HEADER + ",parent_id,department";
        bench.database()
                .execute(
                        "CREATE TEMP TABLE product AS SELECT %s FROM %s WHERE parent_id < %d AND valid_to = '9999-12-31'"
                                .formatted(fields, following.relation(), rounds));
        Samples ours = new Samples();
        Samples theirs = new Samples();
        for (int round = 0; round < rounds; round++) {
            int id = round % categories();
            String name = "Renamed " + round;
            String date = onDay(lastFullDay() + 1 + round);
            var rows = new ByteArrayOutputStream();
            bench.database()
                    .copyOut("SELECT *, '%s' AS category FROM product WHERE parent_id = %d".formatted(name, id), rows);
            Path products = Workload.scratch(out -> out.write(rows.toString(StandardCharsets.UTF_8)));
            (round < WARM_UP_RENAMES ? new Samples() : theirs).time(() -> carrying.load(date, products));
            Path renamed = Workload.scratch("id,name", IntStream.of(id), own -> own + "," + name);
            (round < WARM_UP_RENAMES ? new Samples() : ours).time(() -> category.load(date, renamed));
        }
        bench.database().execute("DROP TABLE product");
        bench.results()
                .times(
                        "Renaming one of " + Results.count(categories()) + " categories",
                        ours,
                        "a load of its hundred products",
                        theirs);
    }

    private void largeFamily(Dimension category) throws Exception {
        int size = bench.options().members() / 2;
        int parent = categories();
        category.load(onDay(1), Workload.scratch(CATEGORY_HEADER, IntStream.of(parent), id -> id + "," + valuesOf(id)));
        try (Dimension children = bench.dimensionOf(NAMED + WITH_PARENT + FOLLOWED, referringTo(category.name()))) {
            children.load(onDay(1), members(size, id -> Integer.toString(parent)));
            bench.database().settle(children.tables());
            Path renamed = Workload.scratch("id,name", IntStream.of(parent), id -> id + ",Renamed");
            Samples rename = new Samples();
            bench.time(rename, children, "rename", () -> category.load(onDay(2), renamed));
            Bench.requireSame("the children's versions", 2L * size, bench.versions(children));
            bench.results()
                    .alone(
                            "Renaming a parent of " + Results.count(size) + " children, once",
                            Results.time(rename.median()),
                            "");
        }
    }

    /** Each level has the same multiple of the members of the one above. */
    private void hierarchy() throws Exception {
        int size = bench.options().members() / 10;
        double growth = Math.pow(size, 1.0 / LEVELS);
        IntUnaryOperator manager = id -> (int) (id / growth);
        long rows = IntStream.rangeClosed(1, size)
                .mapToLong(
                        id -> IntStream.iterate(id, above -> above > 0, manager).count())
                .sum();
        try (Dimension staff = bench.dimensionOf(NAMED + WITH_PARENT, referringTo("$name"))) {
            staff.load(onDay(1), members(size, id -> id < growth ? "" : Integer.toString(manager.applyAsInt(id))));
            bench.database().settle(staff.tables());
            String path = "/" + staff.name() + "/hierarchy?reference=parent&format=csv&asOf=" + Extract.dateOf(2);
            Samples exports = new Samples();
            for (int repeat = 0; repeat < bench.options().repeats(); repeat++) {
                var csv = new ByteArrayOutputStream();
                exports.time(() -> bench.service().download(path, csv));
                Bench.requireSame(
                        "the hierarchy's rows",
                        rows,
                        csv.toString(StandardCharsets.UTF_8).lines().count() - 1);
            }
            bench.results()
                    .alone(
                            "A hierarchy of " + Results.count(size) + " members, twelve deep, as CSV",
                            Results.time(exports.median()),
                            Results.count(rows) + " rows");
        }
    }

    /** The usual full extract of a day, with further fields that depend on each row's category. */
    private Extract products(int day, String header, IntFunction<String> ofCategory) throws IOException {
        Path usual = bench.workload().full(day).file();
        Path file = Workload.scratch(out -> {
            try (BufferedReader rows = Files.newBufferedReader(usual)) {
                out.write(rows.readLine() + "," + header + "\n");
                for (String row = rows.readLine(); row != null; row = rows.readLine()) {
                    int id = Integer.parseInt(row, 0, row.indexOf(','), 10);
                    out.write(row + "," + ofCategory.apply(id % categories()) + "\n");
                }
            }
        });
        return new Extract(file, Extract.Mode.FULL, day);
    }

    private List<String> history(Dimension products) {
        return bench.database()
                .rows(
                        "SELECT count(*), sum(hashtextextended(ROW(%s, parent_id, category, department, valid_from, valid_to)::text, 0)) FROM %s"
                                .formatted(Customers.HEADER, products.relation()));
    }

    private int categories() {
        return bench.options().members() / PER_CATEGORY;
    }

    private int lastFullDay() {
        return 1 + bench.options().repeats();
    }

    private static Path members(int count, IntFunction<String> parent) throws IOException {
        return Workload.scratch(
                "id,name,parent_id",
                IntStream.rangeClosed(1, count),
                id -> id + ",Member " + id + "," + parent.apply(id));
    }

    private static String valuesOf(int category) {
        return "Category " + category + ",Department " + category % DEPARTMENTS;
    }

    private static String referringTo(String parent) {
        return """
                %s, "references": [{"name": "parent", "dimension": "%s", "columns": ["parent_id"]}]""".formatted(BY_THE_DAY, parent);
    }

    private static String onDay(int day) {
        return "effectiveAt=" + Extract.dateOf(day);
    }
}
