import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs each line of its input in Spark, and answers with one line of JSON. A line is an SQL statement, or the location of a metadata file,
 * which becomes the view {@code opened}. Spark's settings are system properties.
 */
public class SparkSql {

    public static void main(String[] arguments) throws IOException {
        var out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        System.setOut(System.err);
        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var json = new ObjectMapper();
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            for (String statement; (statement = in.readLine()) != null; ) {
                out.println(json.writeValueAsString(answer(spark, statement)));
            }
        }
    }

    private static Map<String, Object> answer(SparkSession spark, String statement) {
        try {
            if (statement.endsWith(".metadata.json")) {
                spark.read().format("iceberg").load(statement).createOrReplaceTempView("opened");
                return Map.of("rows", List.of());
            }
            List<Row> rows = spark.sql(statement).collectAsList();
            return Map.of("rows", rows.stream().map(SparkSql::textOf).toList());
        } catch (Exception failure) {
            return Map.of("failure", ExceptionUtils.getStackTrace(failure));
        }
    }

    private static String textOf(Row row) {
        return IntStream.range(0, row.size())
                .mapToObj(at -> textOfValue(row.get(at)))
                .collect(Collectors.joining(" | "));
    }

    /** A value is written as {@code LakeTarget} writes one of an SQL relation. */
    private static String textOfValue(Object value) {
        if (value instanceof Instant time) {
            return Long.toString(time.getEpochSecond() * 1_000_000 + time.getNano() / 1000);
        }
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().toPlainString();
        }
        return value == null ? "\u2205" : value.toString();
    }
}
