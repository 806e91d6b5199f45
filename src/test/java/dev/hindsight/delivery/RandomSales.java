package dev.hindsight.delivery;

import dev.hindsight.delivery.RandomKey.Member;
import dev.hindsight.delivery.RandomTimes.FactTime;
import dev.hindsight.random.draw.Dice;
import java.sql.Connection;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A user's table of facts, of a random make, beside a target. Each statement that changes it is added to the story. */
final class RandomSales {

    /** What tells a target a fact's member. */
    enum Link {
        BUSINESS_KEY,
        CODE,
        SURROGATE_KEY
    }

    /** One entry of a target's {@code facts}. Its columns' names start with its own. */
    record Role(String name, Link link, @Nullable LocalDate since) {

        String column(String suffix) {
            return name + "_" + suffix;
        }
    }

    /** One role of one row, without its surrogate key. */
    record Fact(
            int sale,
            Role role,
            FactTime time,
            Member member,
            @Nullable String code) {

        boolean isInClosedBooks() {
            return role.since() != null && time.day() != null && time.day().isBefore(role.since());
        }
    }

    private final Dice dice;
    private final RandomDimension dimension;
    private final RandomTimes times;
    private final RandomTimes.Type timeType;
    private final TestTarget target;
    private final List<String> story;
    private final JdbcTemplate jdbc;
    private final String table;
    private final boolean partitioned;
    private final boolean foreignKeys;
    private final List<Role> roles = new ArrayList<>();
    private final List<Fact> facts = new ArrayList<>();
    private int sales;

    RandomSales(
            RandomDimension dimension,
            RandomTimes times,
            RandomTimes.Type timeType,
            TestTarget target,
            Connection connection,
            List<String> story) {
        this.dice = times.dice();
        this.dimension = dimension;
        this.times = times;
        this.timeType = timeType;
        this.target = target;
        this.story = story;
        jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
        table = target.table() + "_sale";
        partitioned = dice.percent(30);
        // MariaDB has no foreign keys on partitioned tables.
        foreignKeys = dice.percent(40) && (isPostgres() || !partitioned);
        for (String name : dice.percent(60) ? List.of("buyer", "payer") : List.of("buyer")) {
            Link link = dice.oneOf(List.of(Link.BUSINESS_KEY, Link.BUSINESS_KEY, Link.CODE, Link.SURROGATE_KEY));
            roles.add(new Role(name, link, dice.percent(20) ? times.day() : null));
        }
    }

    List<Role> roles() {
        return roles;
    }

    /** The target's {@code facts}. */
    List<Map<String, Object>> definition() {
        return roles.stream().map(this::definition).toList();
    }

    private Map<String, Object> definition(Role role) {
        Map<String, Object> fields =
                new TreeMap<>(Map.of("table", table, "keyColumn", role.column("key"), "asOfColumn", "sold"));
        if (role.link() != Link.SURROGATE_KEY) {
            fields.put("memberColumns", memberColumns(role));
        }
        if (role.link() == Link.CODE) {
            fields.put("by", List.of("code"));
        }
        if (role.since() != null) {
            fields.put("since", role.since().toString());
        }
        return fields;
    }

    private List<String> memberColumns(Role role) {
        List<String> names =
                role.link() == Link.CODE ? List.of("code") : dimension.key().names();
        return names.stream().map(role::column).toList();
    }

    /** The target's table must exist. */
    void create() {
        execute(isPostgres() ? "set time zone 'UTC'" : "set time_zone = '+00:00'");
        String text = "varchar(9)"
                + dice.oneOf(
                        isPostgres()
                                ? List.of("", " collate \"C\"")
                                : List.of("", " collate utf8mb4_bin", " character set latin1"));
        String id = dimension.key().isTextInFacts() ? text : "int";
        List<String> columns = new ArrayList<>(
                List.of(partitioned || dice.percent(30) ? "sale int" : "sale int primary key", "sold " + timeColumn()));
        for (Role role : roles) {
            columns.add(
                    "%1$s_id %2$s, %1$s_region %3$s, %1$s_code %3$s, %1$s_key bigint".formatted(role.name(), id, text));
            if (foreignKeys) {
                columns.add("foreign key (" + role.column("key") + ") references " + target.table() + " (issued_key)");
            }
        }
        execute("create table " + table + " (" + String.join(", ", columns) + ")" + partitioning());
        for (int part = 0; partitioned && isPostgres() && part < 2; part++) {
            execute("create table %1$s_%2$d partition of %1$s for values with (modulus 2, remainder %2$d)"
                    .formatted(table, part));
        }
        for (Role role : roles) {
            for (String indexed : List.of(role.column("key"), String.join(", ", memberColumns(role)))) {
                if (dice.percent(60)) {
                    execute("create index %s_%d on %s (%s, sold)"
                            .formatted(target.tableName(), story.size(), table, indexed));
                }
            }
        }
    }

    private String timeColumn() {
        return switch (timeType) {
            case DATE -> "date";
            case INTEGER -> "int";
            case LOCAL_TIMESTAMP -> isPostgres() ? "timestamp" : "datetime(6)";
            case INSTANT -> isPostgres() ? "timestamptz" : "timestamp(6) null";
        };
    }

    /** Partitioned by its surrogate key, a fact moves when it is mended. */
    private String partitioning() {
        return partitioned
                ? (isPostgres() ? " partition by hash (%s)" : " partition by key (%s) partitions 2")
                        .formatted(dice.oneOf(List.of("sale", "sold", "buyer_key")))
                : "";
    }

    /** The facts of a few new rows, which are yet to be inserted. */
    List<Fact> draw() {
        List<Fact> drawn = new ArrayList<>();
        for (int rows = 2 + dice.below(6); rows > 0; rows--) {
            FactTime time = times.ofFact(timeType);
            sales++;
            for (Role role : roles) {
                drawn.add(new Fact(
                        sales, role, time, dimension.key().ofFact(dice), dice.percent(10) ? null : dimension.code()));
            }
        }
        return drawn;
    }

    /** A key that a foreign key would refuse is left out. */
    void insert(Map<Fact, @Nullable Long> keys) {
        List<Long> known = jdbc.query("select issued_key from " + target.table(), (row, number) -> row.getLong(1));
        Map<Integer, String> rows = new TreeMap<>();
        keys.forEach((fact, key) -> {
            String cells = Stream.of(
                            fact.member().id(),
                            fact.member().region(),
                            fact.code(),
                            foreignKeys && !known.contains(key) ? null : key)
                    .map(cell -> cell instanceof String text ? ", '" + text + "'" : ", " + cell)
                    .collect(Collectors.joining());
            rows.put(
                    fact.sale(),
                    rows.getOrDefault(
                                    fact.sale(),
                                    fact.sale() + ", " + fact.time().sql())
                            + cells);
        });
        execute("insert into " + table + " values (" + String.join("), (", rows.values()) + ")");
        facts.addAll(keys.keySet());
    }

    void delete(int sale) {
        execute("delete from " + table + " where sale = " + sale);
        facts.removeIf(fact -> fact.sale() == sale);
    }

    /** Every fact, with the key that the table has for it. */
    Map<Fact, @Nullable Long> keys() {
        Map<Object, Map<String, @Nullable Object>> rows = new HashMap<>();
        rows().forEach(row -> rows.put(Objects.requireNonNull(row.get("sale")), row));
        Map<Fact, @Nullable Long> keys = new LinkedHashMap<>();
        for (Fact fact : facts) {
            keys.put(fact, (Long) Objects.requireNonNull(rows.get(fact.sale()))
                    .get(fact.role().column("key")));
        }
        return keys;
    }

    /** All that a run must leave as it is. */
    List<Map<String, @Nullable Object>> rowsWithoutKeys() {
        List<Map<String, @Nullable Object>> rows = rows();
        rows.forEach(row -> roles.forEach(role -> row.remove(role.column("key"))));
        return rows;
    }

    private List<Map<String, @Nullable Object>> rows() {
        return jdbc.queryForList("select * from " + table + " order by sale");
    }

    private boolean isPostgres() {
        return target.destination() == TargetDatabase.POSTGRES;
    }

    private void execute(String sql) {
        story.add(sql);
        jdbc.execute(sql);
    }
}
