package dev.hindsight.benchmark.harness;

import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A source table that changes from day to day, the same way in every run. */
public final class Customers {
    public static final String HEADER = "id,name,email,city,country,segment,credit_limit,orders,active,born,last_seen";

    /** The columns of Type 1. All others open versions. */
    public static final List<String> OVERWRITTEN = List.of("email", "last_seen");

    private static final long SEED = 20240101;
    private static final List<String> FIRST_NAMES = List.of("Ada", "Bo", "Chen", "Dara", "Eli", "Femi", "Gus", "Zoë");
    private static final List<String> LAST_NAMES = List.of("Berg", "Costa", "Diaz", "Ito", "Khan", "Novak", "Okoye");
    private static final List<String> CITIES = List.of("Oslo", "Bern", "Lagos", "Osaka", "Lima", "Pune", "Kraków");
    private static final List<String> COUNTRIES = List.of("NO", "CH", "NG", "JP", "PE", "IN", "PL");
    private static final List<String> SEGMENTS = List.of("retail", "trade", "public", "online", "");

    private final SplittableRandom random = new SplittableRandom(SEED);
    private final int initialSize;
    private final boolean shuffled;
    private final BitSet deleted = new BitSet();
    private final BitSet changedToday = new BitSet();
    /** How often each id's Type 2 columns have changed. */
    private int[] changes;
    /** How often each id's last_seen has changed. */
    private int[] visits;

    Customers(int size, boolean shuffled) {
        this.initialSize = size;
        this.shuffled = shuffled;
        this.changes = new int[size];
        this.visits = new int[size];
    }

    /** Of the members, 2% change, 0.5% go and 0.5% come. */
    public void passDay() {
        change(initialSize / 50);
        int turnover = initialSize / 200;
        for (int i = 0; i < turnover; i++) {
            deleted.set(anyUntouched());
        }
        changes = Arrays.copyOf(changes, changes.length + turnover);
        visits = Arrays.copyOf(visits, changes.length);
    }

    /** A usual day, on which every member's last_seen changes too. Gives the members that changed, came or went. */
    public int passDayOnWhichAllVisit() {
        int goneBefore = deleted.cardinality();
        passDay();
        Arrays.setAll(visits, id -> visits[id] + 1);
        return visits.length - goneBefore;
    }

    /** Of the members, 1% change. */
    public void passQuietDay() {
        change(initialSize / 100);
    }

    /** The versions that a history of every day so far has. */
    public long versions() {
        return changes.length + Arrays.stream(changes).asLongStream().sum();
    }

    public void writeAll(Writer out) throws IOException {
        write(out, id -> !deleted.get(id));
    }

    public void writeChanged(Writer out) throws IOException {
        write(out, changedToday::get);
    }

    /** Every other member changes only its last_seen. */
    private void change(int count) {
        changedToday.clear();
        for (int i = 0; i < count; i++) {
            int id = anyUntouched();
            changedToday.set(id);
            visits[id]++;
            changes[id] += i % 2;
        }
    }

    private int anyUntouched() {
        int id;
        do {
            id = random.nextInt(changes.length);
        } while (deleted.get(id) || changedToday.get(id));
        return id;
    }

    private void write(Writer out, IntPredicate wanted) throws IOException {
        int[] ids = IntStream.range(0, changes.length).filter(wanted).toArray();
        SplittableRandom order = new SplittableRandom(SEED + ids.length + versions());
        out.write(HEADER + "\n");
        for (int i = 0; i < ids.length; i++) {
            int next = shuffled ? order.nextInt(i, ids.length) : i;
            out.write(row(ids[next], changes[ids[next]], visits[ids[next]]));
            ids[next] = ids[i];
        }
    }

    /** The row after so many changes, each of both Type 2 columns and last_seen. */
    public static String row(int id, int changes) {
        return row(id, changes, changes);
    }

    /** Every change counts one more order, and every visit is an hour later, so no row repeats an earlier one. */
    public static String row(int id, int changes, int visits) {
        SplittableRandom fixed = new SplittableRandom(SEED + id);
        SplittableRandom changing = new SplittableRandom(fixed.nextLong() + changes);
        String firstName = pick(FIRST_NAMES, fixed);
        int city = changing.nextInt(CITIES.size());
        return id + "," + firstName + " " + pick(LAST_NAMES, fixed)
                + "," + emailOf(id) + "," + CITIES.get(city) + "," + COUNTRIES.get(city) + "," + pick(SEGMENTS, fixed)
                + ","
                + changing.nextInt(50_000) + "." + changing.nextInt(10) + changing.nextInt(10) + ","
                + (fixed.nextInt(500) + changes) + "," + (changing.nextInt(10) > 0) + ","
                + LocalDate.ofEpochDay(fixed.nextInt(-7000, 12_000)) + ","
                + Instant.ofEpochSecond(1_600_000_000L + fixed.nextInt(30_000_000) + 3600L * visits) + "\n";
    }

    public static String emailOf(int id) {
        return "customer." + id + "@example.com";
    }

    private static String pick(List<String> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
